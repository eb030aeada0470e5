// Every preset on every sample with ground truth.

#include <algorithm>
#include <iostream>
#include <memory>

#include "bench/cases.h"
#include "bench/samples.h"
#include "bench/table.h"
#include "src/io/fault.h"
#include "src/views.h"

namespace haliflow::bench {
namespace {

namespace fs = std::filesystem;

struct Kind {
  Task task;
  /// Of its folder of samples, and of its table of recorded scores.
  std::string name;
  std::string metric;
};

struct Source {
  std::string name;
  std::function<Sample()> load;
};

Sample generated(Task task) {
  if (task == Task::flow) {
    const scenes::Pair pair = scenes::render(scenes::typical_scene(256, 192));
    return {task, {pair.first, pair.second}, pair.truth};
  }
  if (task == Task::stereo) {
    const scenes::Pair pair = scenes::render(scenes::stereo_scene(256, 192, 6, 17));
    const Image truth(disparity_format(256, 192));
    ArrayOps(Device::cpu()).convert(channel_of(ImageView(pair.truth), 0), truth, -1);
    return {task, {pair.first, pair.second}, truth, std::nullopt, 32};
  }
  const scenes::Scene scene = scenes::typical_scene(160, 120);
  Sample sample{task, {}, scenes::render_frame(scene, kScoredFrame)};
  for (int time = 0; time <= 2 * kScoredFrame; ++time) {
    sample.images.push_back(scenes::averaged(scenes::render_frame(scene, time), 4));
  }
  return sample;
}

std::vector<Source> sources_of(const Kind& kind, const fs::path& data) {
  const Task task = kind.task;
  if (data.empty()) {
    return {{"generated", [task] { return generated(task); }}};
  }
  std::vector<Source> sources;
  if (is_directory(data / kind.name)) {
    for (const auto& entry : fs::directory_iterator(data / kind.name)) {
      const fs::path& folder = entry.path();
      const std::string name = io::on_one_line(folder.filename());
      if (!is_directory(folder) || name.starts_with('.')) {
        continue;
      }
      // Public data sets withhold the truth of some samples.
      if (const fs::path truth = truth_file(task, folder); !exists(truth)) {
        std::cerr << "haliflow-bench: " << kind.name << '/' << name
                  << " is left out: it has no truth, such as " << truth.filename().string() << '\n';
        continue;
      }
      sources.push_back({name, [=] { return read_sample(task, folder); }});
    }
  }
  std::ranges::sort(sources, {}, &Source::name);
  return sources;
}

/// Holds one sample at a time, so that a data set of any size fits.
class Shelf {
 public:
  const Sample& get(const std::string& name, const Source& source) {
    if (name != name_) {
      sample_ = source.load();
      name_ = name;
    }
    return *sample_;
  }

 private:
  std::string name_;
  std::optional<Sample> sample_;
};

/// Whether the work is of the sample's task. If so, it takes the sample's settings.
bool fit(Work& work, const Sample& sample) {
  if (auto* stereo = std::get_if<CsbpOptions>(&work)) {
    stereo->disparities = sample.disparities;
    return sample.task == Task::stereo;
  }
  if (auto* superres = std::get_if<BtvL1Options>(&work)) {
    superres->scale = sample.truth.width() / sample.images[0].width();
    return sample.task == Task::superres;
  }
  return sample.task == Task::flow;
}

}  // namespace

std::vector<Case> accuracy_cases(const fs::path& data, const fs::path& recorded) {
  const auto shelf = std::make_shared<Shelf>();
  std::vector<Case> cases;
  for (const Kind& kind : {Kind{Task::flow, "flow", "endpoint_error"},
                           {Task::stereo, "stereo", "bad_pixels"},
                           {Task::superres, "superres", "psnr"}}) {
    const fs::path table = recorded / (kind.name + ".tsv");
    const bool has_table = !data.empty() && !recorded.empty() && exists(table);
    const std::vector<TableRow> rows = has_table ? read_table(table) : std::vector<TableRow>();
    for (const Source& source : sources_of(kind, data)) {
      const std::string input = kind.name + "/" + source.name;
      const auto sample = [=]() -> const Sample& { return shelf->get(input, source); };
      Scoring scoring{kind.metric, [=](const ImageView& result) { return sample().score(result); }};
      if (const auto row = std::ranges::find(rows, source.name, &TableRow::name);
          row != rows.end()) {
        scoring.recorded = row->numbers;
        scoring.recorded.erase("disparities");
      }
      for (Preset& preset : presets()) {
        if (fit(preset.options, sample())) {
          Case& added = cases.emplace_back(
              preset_case(preset, input, {sample().truth.width(), sample().truth.height()}));
          added.images = [=](Inputs& /*inputs*/) { return sample().images; };
          added.scoring = scoring;
          added.stand_in = preset.solver + "/" + source.name;
          if (preset.method() == "csbp_default") {
            added.recorded = recorded_sgm(source.name);
          }
        }
      }
    }
  }
  if (cases.empty()) {
    throw io::file_error("read", data, "it has no samples in flow, stereo or superres");
  }
  return cases;
}

}  // namespace haliflow::bench
