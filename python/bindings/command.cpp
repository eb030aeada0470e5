// The command, and the two halves of `extract` that haliflow.ray joins. Names and arguments cross
// as bytes, since they need not be UTF-8.

#include "tools/command/command.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "python/bindings/gil.h"
#include "python/bindings/module.h"
#include "tools/command/extract_request.h"

namespace haliflow::python {
namespace {

using Bytes = std::vector<nb::bytes>;

constexpr const char* kProgram = "python -m haliflow.ray";

std::string text_of(nb::handle bytes) {
  const auto given = nb::cast<nb::bytes>(bytes);
  return {given.c_str(), given.size()};
}

nb::bytes bytes_of(const std::string& text) {
  return nb::bytes(text.data(), text.size());
}

std::vector<std::string> texts_of(const Bytes& arguments) {
  std::vector<std::string> texts;
  for (const nb::bytes& argument : arguments) {
    texts.push_back(text_of(argument));
  }
  return texts;
}

/// From (source, name, ...).
extract::Clip clip_from(nb::handle record) {
  return {text_of(record[0]), text_of(record[1])};
}

/// Keeps what a worker hears, for the job's report.
class Outcomes final : public extract::Observer {
 public:
  void progressed(std::int64_t /*written*/, double /*share*/) override {}
  void left_out(const extract::Clip& /*clip*/, const std::filesystem::path& stray) override {
    strays_.push_back(stray);
  }
  void finished(const extract::Clip& clip, std::int64_t written) override {
    outcomes_.push_back({clip, written, std::exchange(strays_, {}), ""});
  }
  void failed(const extract::Clip& clip, const std::string& cause) override {
    outcomes_.push_back({clip, 0, {}, cause});
  }

  /// (source, name, written, strays, cause of failure) for each clip.
  nb::list records() const {
    nb::list all;
    for (const Outcome& outcome : outcomes_) {
      Bytes strays;
      for (const std::string& stray : outcome.strays) {
        strays.push_back(bytes_of(stray));
      }
      all.append(nb::make_tuple(bytes_of(outcome.clip.source), bytes_of(outcome.clip.name),
                                outcome.written, strays, bytes_of(outcome.cause)));
    }
    return all;
  }

  /// Tells `report` of each such record.
  static void replay(nb::handle records, std::size_t clips, extract::Observer& report) {
    std::int64_t total = 0;
    double ended = 0;
    for (const nb::handle record : records) {
      const extract::Clip clip = clip_from(record);
      const auto written = nb::cast<std::int64_t>(record[2]);
      for (const nb::handle stray : record[3]) {
        report.left_out(clip, text_of(stray));
      }
      const std::string cause = text_of(record[4]);
      cause.empty() ? report.finished(clip, written) : report.failed(clip, cause);
      total += written;
      report.progressed(total, ++ended / static_cast<double>(clips));
    }
  }

 private:
  struct Outcome {
    extract::Clip clip;
    std::int64_t written;
    std::vector<std::string> strays;
    std::string cause;
  };

  std::vector<std::string> strays_;
  std::vector<Outcome> outcomes_;
};

/// Calls `distribute` with the clips, the root, the device and the threads, for the clips' records.
void lead_extraction(const Bytes& arguments, const nb::callable& distribute) {
  const auto request = command::parse_extract(kProgram, texts_of(arguments));
  if (!request) {
    return;
  }
  // Workers have other working folders.
  const auto absolute = [](const auto& path) { return bytes_of(std::filesystem::absolute(path)); };
  command::run_extract(*request, [&](const auto& clips, extract::Observer& report) {
    nb::list records;
    for (const extract::Clip& clip : clips) {
      records.append(nb::make_tuple(absolute(clip.source), bytes_of(clip.name)));
    }
    Outcomes::replay(enter_python(distribute, records, absolute(request->job.root), request->device,
                                  request->threads),
                     clips.size(), report);
  });
}

class ExtractWorker {
 public:
  ExtractWorker(const Bytes& arguments, const nb::bytes& root, const std::string& device,
                int cores) {
    command::ExtractRequest request = command::parse_extract(kProgram, texts_of(arguments)).value();
    request.job.root = text_of(root);
    request.device = device;
    runner_ = command::make_runner(request, cores);
  }

  nb::list run(const nb::list& records) {
    std::vector<extract::Clip> clips;
    for (const nb::handle record : records) {
      clips.push_back(clip_from(record));
    }
    Outcomes outcomes;
    {
      const WithoutGil unlocked;
      runner_->run(clips, outcomes);
    }
    return outcomes.records();
  }

 private:
  std::unique_ptr<extract::Runner> runner_;
};

}  // namespace

void add_command(nb::module_& module) {
  module.def("_run_command",
             [](const Bytes& arguments) { return command::run_command(texts_of(arguments)); });
  module.def("_lead_extraction", lead_extraction);
  nb::class_<ExtractWorker>(module, "_ExtractWorker")
      .def(nb::init<const Bytes&, const nb::bytes&, const std::string&, int>())
      .def("run", &ExtractWorker::run);
}

}  // namespace haliflow::python
