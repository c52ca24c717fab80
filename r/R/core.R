# Calls the core, and turns what it says into R's conditions.

refuse <- function(..., class = "manyview_input_error") {
  stop(errorCondition(paste0(...), class = c(class, "manyview_error")))
}

default_threads <- function() {
  is_checked <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
  getOption("manyview.threads", if (is_checked) 2 else 0)
}

as_count <- function(value, name, least = 1) {
  is_count <- is.numeric(value) && length(value) == 1 && isTRUE(value >= least && value %% 1 == 0)
  if (!is_count) refuse("`", name, "` must be a whole number, ", least, " or more")
  as.double(value)
}

# An option left at NULL takes the core's default.
as_options <- function(...) {
  given <- Filter(Negate(is.null), list(...))
  if (length(given) > sum(nzchar(names(given)))) refuse("every option needs its name")
  lapply(given, function(value) {
    if (is.numeric(value)) storage.mode(value) <- "double"
    value
  })
}

new_seed <- function() sample.int(.Machine$integer.max, 1)

# As if the user had pressed Ctrl-C just now.
interrupt <- function() {
  signalCondition(structure(list(), class = c("interrupt", "condition")))
  invokeRestart("abort")
}

core <- function(task, data = NULL, model = NULL, options = list(), ...) {
  if (!is.null(model) && !inherits(model, "manyview_model")) {
    refuse("`model` must be a model of this package, such as mv_train() gives")
  }
  answer <- .Call(manyview_call, task, list(
    data = data, model = model$bytes, options = options, sparse = as.character(data$sparse),
    threads = as_count(default_threads(), "manyview.threads", 0),
    progress = isTRUE(getOption("manyview.progress", interactive())), ...
  ))
  for (text in answer$notes) {
    note <- simpleMessage(paste0(text, "\n"))
    message(structure(note, class = c("manyview_note", class(note))))
  }
  for (text in answer$warnings) warning(warningCondition(text, class = "manyview_warning"))
  if (length(answer$failure) > 0) {
    if (answer$failure[1] == "interrupt") interrupt()
    refuse(answer$failure[2], class = answer$failure[1])
  }
  answer
}
