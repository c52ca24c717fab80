# Questions about a model or a cohort.

mv_evaluate <- function(x, y, groups = NULL, baseline = NULL, adjust = NULL, order = NULL,
                        model = NULL, retrain = FALSE, show_ids = FALSE, ..., seed = new_seed()) {
  data <- as_data(x, y, adjust, groups = groups, order = order)
  value <- core(
    "evaluate", data, model, as_options(..., seed = seed),
    baseline = as.character(baseline), retrain = isTRUE(retrain), show_ids = isTRUE(show_ids)
  )$value
  new_result(value, "scores", predictions = with_levels(as_frame(value$table), data$levels))
}

mv_evaluate_clusters <- function(x, k = "auto", y = NULL, batch = NULL, ..., seed = new_seed()) {
  data <- without_task(as_data(x, y, batches = batch))
  options <- as_options(..., seed = seed)
  new_result(core("stability", data, options = options, clusters = or_auto(k))$value, "scores")
}

mv_explain <- function(model, x, y = NULL, adjust = NULL, groups = NULL, batch = NULL,
                       sample = NULL, top = 20, fdr = 0.1) {
  data <- as_data(x, y, adjust, groups = groups, batches = batch)
  data$task <- "" # the model's own
  value <- core(
    "explain", data, model, as_options(top = top, fdr = fdr),
    sample = as_texts(sample)
  )$value
  lines <- as_frame(value$table)
  part <- function(is_column, of_class) {
    own <- lines[is.na(lines$column) != is_column & is.na(lines$class) != of_class, ]
    rownames(own) <- NULL
    own[colSums(!is.na(own)) > 0 | nrow(own) == 0]
  }
  new_result(
    value, "columns",
    columns = part(TRUE, FALSE), views = part(FALSE, FALSE),
    columns_by_class = part(TRUE, TRUE), views_by_class = part(FALSE, TRUE)
  )
}

mv_explore <- function(model, x, covariates = NULL, survival = NULL, batch = NULL) {
  data <- as_data(x, survival, covariates, batches = batch)
  if (!data$task %in% c("", "survival")) refuse("`survival` must be a Surv object, or two names")
  new_result(core("explore", data, model)$value, "covariates")
}

mv_audit <- function(x, y = NULL, batch = NULL, groups = NULL, seed = new_seed()) {
  data <- without_task(as_data(x, y, batches = batch, groups = groups))
  answer <- core("audit", data, options = as_options(seed = seed))
  value <- answer$value$rest
  samples <- sample_frame(value$table, answer)
  new_result(value, "findings", samples = samples, text = answer$value$text)
}
