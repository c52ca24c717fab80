#include "arguments/values.hpp"
#include "commands/embedding_command.hpp"

namespace manyview::cli {
namespace {

class Cluster : public EmbeddingCommand {
 public:
  Cluster()
      : EmbeddingCommand(
            "cluster", "Group samples by all of their views, without labels",
            {"genes.csv lipids.csv -k auto --save model -o clusters.csv", "handwritten.mat -k 10",
             "cells.mtx -k auto --batch runs.csv", "new_genes.csv --model model"}) {
    add_views();
    const auto set_clusters = [this](const std::string& text) {
      count_given_ = true;
      if (text != "auto") count_ = to_count(text);
    };
    add("Options", {{.flags = "-k,--clusters",
                     .value = "N|auto",
                     .help = "Make this many clusters, or let the data decide with 'auto'",
                     .set = set_clusters,
                     .for_training = true}});
    add_output("Write each sample's cluster to this file");
    add_labels(
        "Score the clusters against these classes, which are never learnt from. By default they "
        "are those stored with the views");
    add_model_options();
    add_common_options();
  }

  void run() override {
    check_call();
    if (model_.empty() && !count_given_) {
      refuse("give the number of clusters with -k N or -k auto, or a stored model with --model");
    }
    io::ResultWriter out = table_writer();
    std::optional<Clusterer> clusterer;
    if (!model_.empty()) request_.model = clusterer.emplace(load(model_)).views();
    request_.finds_labels = true;
    const Cohort data = read();
    std::vector<int> clusters;
    const auto write = [&](const Assignment& assigned) {
      console_.clear_bar();
      out.write(to_result(assigned), &data);
      clusters.insert(clusters.end(), assigned.clusters.begin(), assigned.clusters.end());
    };
    if (clusterer) {
      for_each_part(data, "assigning", [&](const Cohort& part, const Run& run) {
        write(clusterer->assign(part, run));
      });
    } else {
      Assignment assigned;
      clusterer = Clusterer::train(data, {count_, options_}, console_.run(), &assigned);
      write(assigned);
    }
    console_.clear_bar();
    out.commit(describe(*clusterer, clusters, data.info().labels, Style::json));
    if (model_.empty()) console_.say(describe_training(*clusterer));
    console_.say(describe(*clusterer, clusters, data.info().labels, Style::text));
    save(*clusterer);
  }

 private:
  bool count_given_ = false;
  std::optional<std::size_t> count_;
};

}  // namespace

std::unique_ptr<Command> cluster_command() { return std::make_unique<Cluster>(); }

}  // namespace manyview::cli
