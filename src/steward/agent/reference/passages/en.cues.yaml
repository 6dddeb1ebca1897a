# In a phrase, # stands for the topic.
search: >-
  what do the docs say about #, what do the docs say on #, what do the documents say about #,
  what do the documents say on #, what do our docs say about #, what do our docs say on #,
  what do our documents say about #, what do our documents say on #,
  what do the slides say about #, what do the recordings say about #,
  what does the handbook say about #, what does the documentation say about #,
  what does the wiki say about #, what does the document say about #,
  what does the recording say about #, what does our handbook say about #, search the docs for #,
  search the documents for #, search the documentation for #, search the handbook for #,
  search the wiki for #, check the docs for #, check the documents for #,
  check the documentation for #, check the handbook for #, check the wiki for #,
  search docs for #, search documents for #
