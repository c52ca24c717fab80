#include "arguments/values.hpp"
#include "commands/embedding_command.hpp"
#include "dataset/labels.hpp"
#include "metrics/cluster_metrics.hpp"
#include "output/describe.hpp"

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
    add("Options", {for_learning({"-k,--clusters", "N|auto",
                                  "Make this many clusters, or let the data decide with 'auto'",
                                  [this](const std::string& text) {
                                    count_given_ = true;
                                    if (text != "auto") count_ = to_count(text);
                                  }})});
    add("Options", destination_.options("Write each sample's cluster to this file"));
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
    ResultWriter out(destination_, json_);
    std::optional<Clusterer> clusterer;
    if (!model_.empty()) {
      request_.model = clusterer.emplace(load_clusterer(model_)).embedder().views();
    }
    request_.label_use = io::LabelUse::optional;
    const io::Dataset data = read();
    std::vector<int> clusters;
    out.start({"id", "cluster", "confidence"});
    const auto write = [&](const Assignment& assigned) {
      console_.clear_bar();
      for (std::size_t i = 0; const int cluster : assigned.clusters) {
        const float confidence = assigned.confidence[i++];
        out.text(data.id(clusters.size()));
        cluster == Clusterer::unassigned ? out.text("") : out.integer(cluster);
        cluster == Clusterer::unassigned ? out.text("") : out.number(confidence);
        clusters.push_back(cluster);
      }
    };
    if (clusterer) {
      for_each_part(
          data, "assigning",
          [&](std::size_t, const Views& views, const Run& run, const SampleInfo& samples) {
            write(clusterer->assign_with_confidence(views, run, samples));
          });
    } else {
      Assignment assigned;
      clusterer = Clusterer::train(data.views, {.clusters = count_, .embedder = options_},
                                   console_.run(), &assigned, {data.batches, data.ids});
      write(assigned);
    }
    metrics::Metrics agreement;
    if (!data.labels.empty()) {
      agreement = metrics::cluster_metrics(dataset::encode_labels(data.labels).codes, clusters);
    }
    console_.clear_bar();
    out.commit(describe(*clusterer, clusters, agreement, Style::json));
    if (model_.empty()) console_.say(describe_views(clusterer->embedder(), Style::text));
    console_.say(describe(*clusterer, clusters, agreement, Style::text));
    save(*clusterer);
  }

 private:
  bool count_given_ = false;
  std::optional<std::size_t> count_;
};

}  // namespace

std::unique_ptr<Command> cluster_command() { return std::make_unique<Cluster>(); }

}  // namespace manyview::cli
