# In a phrase, # stands for the topic.
definition: >-
  define #, how do we define #, how do you define #, how should we define #,
  how does the company define #, how is # defined, how are # defined, where is # defined,
  where are # defined, definition of #, the definition of #, what is the definition of #,
  what is our definition of #, what s the definition of #, what s our definition of #,
  what is the official definition of #, what is our # definition, what is the # definition,
  what s our # definition, what s the # definition, what do we mean by #, what do you mean by #,
  what does # mean, what do # mean, what does # stand for
# These may also ask for figures, so they are read only if the topic has a definition.
calculation: >-
  how do we calculate #, how do we compute #, how do you calculate #, how do you compute #,
  how is # calculated, how is # computed, how are # calculated, how are # computed
purpose: "what is # for"
# These only if a document defines it.
counting: >-
  how do we measure #, how do we count #, how do you measure #, how do you count #,
  how is # measured, how is # counted, how are # measured, how are # counted, what counts as #
# And these only if it is no metric.
what_is: >-
  what is #, what s #, what are #
owner: >-
  who owns #, who is the owner of #
lineage: >-
  lineage of #, lineage for #, show lineage of #, show lineage for #, show the lineage of #,
  show the lineage for #, show me the lineage of #, show me the lineage for #,
  what is the lineage of #, what is the lineage for #, what s the lineage of #,
  what s the lineage for #
origin: >-
  where does # come from
history: >-
  definition history of #, correction history of #, show definition history of #,
  show correction history of #, show me the definition history of #,
  show me the correction history of #, history of the # definition, history of the # metric,
  show the history of the # definition, show the history of the # metric,
  show me the history of the # definition, show me the history of the # metric,
  how has the definition of # changed, how did the definition of # change,
  when did the definition of # change, when was the definition of # changed
ingredient: >-
  ingredient #, show ingredient #, show the ingredient #, show me the ingredient #
cookbook: >-
  cookbooks, the cookbooks, all cookbooks, our cookbooks, list cookbooks, list the cookbooks,
  list all cookbooks, list our cookbooks, show cookbooks, show the cookbooks, show all cookbooks,
  show our cookbooks, show me cookbooks, show me the cookbooks, show me all cookbooks,
  show me our cookbooks, cookbook #, cookbook for #, show cookbook #, show cookbook for #,
  open cookbook #, open cookbook for #, show the cookbook #, show the cookbook for #,
  open the cookbook #, open the cookbook for #, show me the cookbook #,
  show me the cookbook for #, # cookbook, show # cookbook, open # cookbook, show me # cookbook,
  who knows about #, who can i ask about #, who should i ask about #, who is the expert on #
article: >-
  the #, a #, an #, our #
table: >-
  # table
column: >-
  # column, # field
metric: >-
  # metric
