recipe: recipe
recipes: recipes
list: list, show, show me, see, what are, what, which
listed: do i have, do we have, are there, exist, are available, can i run, can i use, can i see
saved: my, saved, shared
every: all, the, our
save: >-
  save this as, save that as, save it as, keep this as, keep that as, keep it as, turn this into,
  turn that into, turn it into, make this into, make that into, make it into, save as, save,
  save this question as, save this answer as, save this analysis as
new: new
called: called, named, as
add: add this to, add that to, add it to, also add this to, and add this to, now add this to
delete: delete, remove
show: show, show me, describe, explain
run: run
use: use
before_name: the, my, our
between_values: and
