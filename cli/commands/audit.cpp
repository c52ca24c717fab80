#include "manyview/audit.hpp"

#include <optional>

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "output/evaluation.hpp"
#include "report/report.hpp"

namespace manyview::cli {
namespace {

void write_samples(ResultWriter& out, const Audit& audit, const io::Dataset& data) {
  std::vector<std::string> columns = {"id",      "mismatch",     "mismatch_view", "belongs_to",
                                      "outlier", "outlier_view", "duplicate_of"};
  if (!data.labels.empty()) columns.insert(columns.end(), {"label_doubt", "likely_label"});
  out.start(columns);
  const auto write_id = [&](std::optional<std::size_t> row) { out.text(row ? data.id(*row) : ""); };
  for (std::size_t row = 0; const SampleAudit& sample : audit.samples) {
    write_id(row++);
    out.number(static_cast<float>(sample.mismatch));
    out.text(sample.mismatch_view);
    write_id(sample.belongs_to);
    out.number(static_cast<float>(sample.outlier));
    out.text(sample.outlier_view);
    write_id(sample.duplicate_of);
    if (data.labels.empty()) continue;
    sample.label_doubt ? out.number(static_cast<float>(*sample.label_doubt)) : out.text("");
    out.text(sample.likely_label);
  }
  out.commit(to_json(audit));
}

class AuditCommand : public DataCommand {
 public:
  AuditCommand()
      : DataCommand("audit", "Look for swapped samples, wrong labels and confounded batches",
                    {"genes.csv lipids.csv",
                     "genes.csv lipids.csv --labels stage.csv --batch run.csv -o audit.csv "
                     "--report audit.html"}) {
    add_views();
    add("Options", destination_.options("Write each sample's scores to this file"));
    add("Options",
        {{"--report", "HTML", "Also write a page of findings and charts", set_text(report_path_)}});
    add_labels("Read each sample's class, and look for wrong ones");
    add_batches("Read each sample's batch, and measure how much it explains");
    add_groups("do not flag its samples as duplicates or swaps of each other");
    add("Options", flags_of(options::list(options_)));
    add_common_options();
  }

  void run() override {
    claim_output(destination_.path);
    std::optional<OutputFile> page;
    if (!report_path_.empty()) {
      claim_output(report_path_);
      page.emplace(report_path_);
    }
    std::optional<ResultWriter> table;
    if (json_ || !destination_.path.empty()) table.emplace(destination_, json_);
    request_.label_use = io::LabelUse::optional;
    request_.views_may_be_apart = true;
    const io::Dataset data = read();
    const AuditInfo info{data.labels, data.batches, data.groups, data.ids};
    const Audit found = audit(data.views, info, options_, console_.run());
    console_.clear_bar();
    if (page) {
      page->write(report::report_of(found, data.views, info).html);
      page->commit();
    }
    if (table) write_samples(*table, found, data);
    if (table || page) return console_.say(as_text(found));
    OutputFile out("");
    out.write(as_text(found));
    out.commit();
  }

 private:
  Destination destination_;
  std::string report_path_;
  AuditOptions options_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace manyview::cli
