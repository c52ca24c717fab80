library(testthat)
library(manyview)

test_check("manyview")
