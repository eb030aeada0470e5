target_sources(haliflow PRIVATE
  block_pool.cpp clip_files.cpp clip_run.cpp clips.cpp frame_work.cpp job.cpp ledger.cpp
  motion.cpp roster.cpp settings.cpp station.cpp)
