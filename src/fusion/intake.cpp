#include "fusion/intake.hpp"

#include "base/messages.hpp"
#include "dataset/columns.hpp"

namespace manyview::fusion {

Matrix Intake::applied_to(const Matrix& values) const {
  return Matrix::generate(values.rows(), values.cols(),
                          [values, intake = *this](std::size_t row, std::span<float> out) {
                            values.read_row(row, out);
                            intake.apply(out);
                          });
}

void Intake::admit(dataset::CheckedTable& table, const ViewSchema& schema, const Run& run) const {
  features::Ranges::Tally tally(ranges);
  std::vector<float> cells(schema.width);
  std::size_t far = 0, judged = 0;
  for (std::size_t row = 0; row < table.present.size() && ranges.size() > 0; ++row) {
    if (!table.has(row)) continue;
    table.values.read_row(row, cells);
    depth.level(cells);
    if (run.on_message) tally.add(cells);
    far += ranges.set_aside(cells);
    judged += ranges.size();
  }
  if (far > 0 || depth.applies()) table.values = applied_to(table.values);

  Labels names;
  for (const std::size_t column : tally.shifted())
    names.push_back(dataset::column_name(schema.columns, column));
  if (!names.empty()) {
    warn(run,
         "view '{}': many values of a column lie outside its range in training{}: {}; check its "
         "units, or leave it empty",
         schema.name, far > 0 ? ", and the furthest count as missing" : "", quoted_list(names));
  } else if (100 * far > judged) {  // any long tail gives a few
    note(run, "view '{}': cells far outside their column's range in training count as missing: {}",
         schema.name, far);
  }
}

void save(const Intake& intake, const store::Writer& out) {
  save(intake.depth, out);
  save(intake.ranges, out);
}

}  // namespace manyview::fusion
