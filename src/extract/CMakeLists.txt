target_sources(haliflow PRIVATE
  block_pool.cpp clip_files.cpp clip_lock.cpp clip_run.cpp clips.cpp frame_work.cpp job.cpp
  ledger.cpp motion.cpp origin.cpp roster.cpp settings.cpp station.cpp white.cpp)
