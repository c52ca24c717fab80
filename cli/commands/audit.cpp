#include "manyview/audit.hpp"

#include <optional>

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"

namespace manyview::cli {
namespace {

class AuditCommand : public DataCommand {
 public:
  AuditCommand()
      : DataCommand("audit", "Look for swapped samples, wrong labels and confounded batches",
                    {"genes.csv lipids.csv",
                     "genes.csv lipids.csv --labels stage.csv --batch run.csv -o audit.csv "
                     "--report audit.html"}) {
    add_views();
    add_output("Write each sample's scores to this file");
    add("Options",
        {{"--report", "HTML", "Also write a page of findings and charts", set_text(report_path_)}});
    add_labels("Read each sample's class, and look for wrong ones");
    add_batches("Read each sample's batch, and measure how much it explains");
    add_groups("do not flag its samples as duplicates or swaps of each other");
    add("Options", flags_of(options::list(options_)));
    add_common_options();
  }

  void run() override {
    claim_output(output_);
    io::require_extension(report_path_, ".html");
    std::optional<OutputFile> page;
    if (!report_path_.empty()) page.emplace(claim_output(report_path_));
    std::optional<io::ResultWriter> table;
    if (json_ || !output_.empty()) table.emplace(output_, json_, verbatim_);
    request_.finds_labels = request_.views_may_be_apart = true;
    const Cohort data = read();
    const Audit found = audit(data, options_, console_.run());
    console_.clear_bar();
    if (page) finish(*page, to_html(report_of(found, data)));
    if (table) {
      table->write(to_result(found, data), &data);
      table->commit(to_json(found));
    }
    table || page ? console_.say(to_text(found)) : print(to_text(found));
  }

 private:
  std::string report_path_;
  AuditOptions options_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace manyview::cli
