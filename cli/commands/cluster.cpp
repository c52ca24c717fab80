#include <algorithm>

#include "arguments/values.hpp"
#include "commands/unsupervised_command.hpp"

namespace manyview::cli {
namespace {

class Cluster : public UnsupervisedCommand {
 public:
  Cluster()
      : UnsupervisedCommand(
            "cluster", "Group samples by all of their views, without labels",
            {"genes.csv lipids.csv -k auto --save model -o clusters.csv", "handwritten.mat -k 10",
             "cells.mtx -k auto --batch runs.csv", "new_genes.csv --model model"}) {
    add_views();
    add_count("clusters", options_.clusters);
    add_output("Write each sample's cluster to this file");
    add_labels(
        "Score the clusters against these classes, which are never learnt from. By default they "
        "are those stored with the views. With --event they are times");
    add_exploration();
    add_batches();
    add_model_options(options::list(options_.embedder));
    add_common_options();
  }

  void run() override {
    check_call();
    if (model_.empty() && std::ranges::count(given, "-k", &Given::flag) == 0) {
      refuse("give the number of clusters with -k N or -k auto, or a stored model with --model");
    }
    io::ResultWriter out = table_writer();
    std::optional clusterer = stored<Clusterer>();
    request_.finds_labels = true;
    std::vector<int> clusters;
    std::optional<Cohort> last;
    read(may_split(), [&](const Cohort& data) {
      const auto write = [&](const Assignment& assigned) {
        console_.clear_bar();
        out.write(to_result(assigned), &data);
        clusters.insert(clusters.end(), assigned.clusters.begin(), assigned.clusters.end());
      };
      last = data;
      if (clusterer) {
        return for_each_part(data, "assigning", [&](const Cohort& part, const Run& run) {
          write(clusterer->assign(part, run));
        });
      }
      Assignment assigned;
      clusterer = Clusterer::train(data, options_, console_.run(), &assigned);
      write(assigned);
    });
    const Labels classes = last->info().task.empty() ? last->info().labels : Labels();
    std::string json = describe(*clusterer, clusters, classes, Style::json);
    conclude(*clusterer);
    console_.say(describe(*clusterer, clusters, classes, Style::text));
    explore(*clusterer, *last, json, std::move(clusters));
    out.commit(json);
  }

 private:
  ClustererOptions options_;
};

}  // namespace

std::unique_ptr<Command> cluster_command() { return std::make_unique<Cluster>(); }

}  // namespace manyview::cli
