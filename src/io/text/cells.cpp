#include "io/text/cells.hpp"

#include <algorithm>
#include <array>

#include "base/names.hpp"

namespace manyview::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// `usual` has a space on both sides of each word.
bool is_among(std::string_view name, std::string_view usual) {
  return !has_digit(name) && usual.find(' ' + loose_name(name) + ' ') != usual.npos;
}

}  // namespace

bool is_word(std::string_view cell) {
  return !is_missing(cell) && !parse_number(cell) && !parse_number(cell, ',') &&
         !is_censored(cell, '.') && !is_censored(cell, ',');
}

bool is_censored(std::string_view cell, char decimal) {
  return dataset::is_below_limit(cell, decimal) || dataset::upper_limit(cell, decimal);
}

bool is_digits(std::string_view cell) {
  return !cell.empty() && std::ranges::all_of(cell, is_digit);
}

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

bool is_formatted_number(std::string_view cell) {
  static constexpr auto marks = std::to_array<std::string_view>(
      {",", ".", " ", "'", "%", "$", "(", ")", "€", "£", "¥", "\u00a0", "\u202f", "\u2212"});
  bool marked = false;
  if (!has_digit(cell)) return false;
  while (!cell.empty()) {
    const auto mark = std::ranges::find_if(marks, [&](auto m) { return cell.starts_with(m); });
    if (mark == marks.end() && !is_digit(cell[0]) && cell[0] != '-' && cell[0] != '+') return false;
    marked |= mark != marks.end();
    cell.remove_prefix(mark == marks.end() ? 1 : mark->size());
  }
  return marked;
}

bool is_id_name(std::string_view name) {
  if (name.empty() || name == "Unnamed: 0") return true;  // pandas, on saving a table twice
  return is_among(name, " id iid sample sampleid samplename patientid subject subjectid ");
}

bool is_accession(std::string_view name) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"ens", "cg", "rs", "ilmn", "hsa", "mmu", "otu", "asv", "oid", "hmdb", "feat"});
  const std::string lower = lower_case(name);
  return std::ranges::any_of(starts, [&](auto start) { return lower.starts_with(start); });
}

bool names_features(std::string_view name) {
  return is_among(
      name,
      " gene genes geneid genename genesymbol hugosymbol ensemblid ensemblgeneid"
      " entrezgeneid entitystableid compositeelementref transcriptid idref probe probeid"
      " probesetid feature featureid otu otuid asv asvid taxon cladename protein"
      " proteinid proteinids proteingroup metabolite rowid snp ");
}

bool is_annotation_name(std::string_view name) {
  const std::string loose = loose_name(name);
  const auto has = [&](const char* word) { return loose.find(word) != loose.npos; };
  return names_features(name) || has("pval") || has("detection") || has("abscall") ||
         has("stderr") ||
         is_among(
             name,
             " id entrez entrezid locusid ncbitaxid taxid taxonomyid chr chrom chromosome start"
             " end stop startposition endposition pos position genomiccoordinate strand length"
             " width genelength effectivelength mz rowmz rt retentiontime rowretentiontime ");
}

}  // namespace manyview::io
