# The core's answers as data frames.

as_frame <- function(columns, ids = character(), rows = length(columns[[1]])) {
  if (length(columns) > 0 || !missing(rows)) force(rows) else rows <- 0
  ids <- if (length(ids) > 0) ids else .set_row_names(rows)
  structure(columns, names = as.character(names(columns)), row.names = ids, class = "data.frame")
}

sample_frame <- function(columns, answer) as_frame(columns, answer$ids, answer$rows)

# The classes in the order of the user's own factor.
with_levels <- function(frame, levels) {
  for (name in intersect(names(frame), c("label", "truth"))) {
    if (is.factor(frame[[name]]) && all(levels(frame[[name]]) %in% levels)) {
      frame[[name]] <- factor(frame[[name]], levels)
    }
  }
  frame
}

is_scalar <- function(x) !is.list(x)

bind_records <- function(records) {
  keys <- unique(unlist(lapply(records, names)))
  as_frame(sapply(keys, simplify = FALSE, function(key) {
    cells <- unname(lapply(records, function(one) if (is.null(one[[key]])) NA else one[[key]]))
    if (!all(vapply(cells, is_scalar, TRUE))) return(lapply(cells, unlist))
    unlist(replace(cells, is.na(cells), NA))
  }), names(records))
}

# A scorecard's values and intervals, beside its name.
flat_card <- function(card) {
  if (is.null(card[["scores"]])) return(card)
  part <- function(key, suffix) {
    stats::setNames(lapply(card$scores, `[[`, key), paste0(names(card$scores), suffix))
  }
  c(card[c("name", "rows")], part("value", ""), part("lower", "_lower"), part("upper", "_upper"))
}

simplify <- function(json, key = "") {
  if (is_scalar(json)) return(json)
  if (key %in% c("scores", "gain")) return(bind_records(json))
  if (!is.null(names(json))) return(Map(simplify, json, names(json)))
  if (all(vapply(json, is_scalar, TRUE))) return(unlist(json))
  if (is.null(names(json[[1]]))) return(do.call(rbind, lapply(json, unlist)))
  bind_records(lapply(json, flat_card))
}

new_result <- function(value, main, ..., text = value$report$text) {
  parts <- c(list(...), simplify(value$json))
  if (!is.null(parts[["confusion"]])) {
    dimnames(parts$confusion) <- list(true = parts$classes$name, predicted = parts$classes$name)
  }
  parts$charts <- lapply(value$report$charts, function(chart) as_frame(chart$data))
  report <- replace(value$report, "text", text)
  structure(parts, report = report, main = main, class = "manyview_result")
}

print.manyview_result <- function(x, ...) {
  cat(attr(x, "report")$text)
  if (attr(x, "main") == "columns") print(utils::head(x$columns, 20))
  invisible(x)
}

summary.manyview_result <- function(object, ...) object[[attr(object, "main")]]

write_whole <- function(bytes, file) {
  part <- tempfile(".manyview-", dirname(file))
  on.exit(unlink(part))
  writeBin(bytes, part)
  if (!identical(file.size(part), as.double(length(bytes))) || !file.rename(part, file)) {
    refuse("cannot write ", file, "; choose another path", class = "manyview_failure")
  }
  invisible(file)
}

mv_report <- function(result, file = tempfile(fileext = ".html"), open = interactive()) {
  if (!inherits(result, "manyview_result")) {
    refuse("`result` must come from mv_evaluate(), mv_explain(), mv_explore() or mv_audit()")
  }
  write_whole(charToRaw(attr(result, "report")$html), file)
  if (open) getOption("viewer", utils::browseURL)(file)
  invisible(file)
}
