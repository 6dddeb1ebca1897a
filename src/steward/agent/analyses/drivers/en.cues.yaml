# "What", "most", "drives", and then the figure.
what: >-
  what, which factors, what factors, which variables, what variables, which features,
  what features, which columns, which metrics, what metrics
most: most, mostly, mainly, best, the most
drives: >-
  drives, drive, is driving, are driving, s driving, influences, influence, affects, affect,
  impacts, impact, predicts, predict, determines, determine, explains, explain, correlates with,
  correlate with, is correlated with, are correlated with, is associated with, are associated with,
  matters for, matter for, matters most for, matter most for
drivers_of: >-
  drivers of, key drivers of, main drivers of, drivers behind, predictors of, determinants of,
  factors affecting, factors influencing, factors driving, factors that drive, factors that affect,
  factors that influence, driver analysis of, driver analysis for, feature importance for,
  shap values for
drivers: drivers, driver analysis

# Each question about a suspect has a phrase between its two sides, and one before or after them.
affect_before: does, do, how does, how do, how much does, how much do
affect: affect, influence, drive, impact, predict, matter for, matter to
effect_before: impact of, effect of, influence of
effect: "on"
link_before: correlation between, relationship between, association between
link: and
depend_before: is, are, does, do, how is, how are, how does, how do
depend: correlated with, correlate with, related to, associated with, linked to, depend on
