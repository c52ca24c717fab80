# Two views of three kinds of sample. The last ten samples lack the second view.
made_up <- function(rows = 90) {
  set.seed(1)
  ids <- paste0("s", seq_len(rows))
  kind <- stats::setNames(seq_len(rows) %% 3, ids)
  draw <- function(width, prefix) {
    values <- round(matrix(rnorm(rows * width), rows) + outer(kind, runif(width, -3, 3)), 3)
    structure(values, dimnames = list(ids, paste0(prefix, seq_len(width))))
  }
  clinic <- data.frame(draw(3, "lab"), stage = factor(ifelse(kind + rnorm(rows) > 1, "II", "I")))
  time <- round(rexp(rows, exp(kind - 3)), 2) + 0.1
  list(
    views = list(rna = draw(12, "gene"), clinic = utils::head(clinic, -10)),
    class = factor(kind, labels = c("low", "mid", "high")),
    dose = round(kind + rnorm(rows), 3),
    time = stats::setNames(pmin(time, 30), ids),
    event = as.integer(time < 30)
  )
}

as_surv <- function(cohort) {
  outcome <- survival::Surv(cohort$time, cohort$event)
  rownames(outcome) <- names(cohort$time)
  outcome
}
