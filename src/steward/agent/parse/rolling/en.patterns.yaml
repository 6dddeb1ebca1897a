# Regular expressions. A space stands for white space or a hyphen, and {length} for "7 day".
# `beside` asks for the average as well as the figure itself.
moving_average:
  - '(?:(?P<beside>with|and|plus|add) |as )?(?:(?:an?|its|the) )?{length} (?:moving|rolling|trailing) (?:average|avg|mean)(?: (?:of|for))?'
  - '(?:(?P<beside>with|and|plus|add) |as )?(?:(?:an?|its|the) )?(?:moving|rolling|trailing) {length} (?:average|avg|mean)(?: (?:of|for))?'
  - '(?:moving|rolling) (?:average|avg|mean)(?: (?:of|for))? (?P<subject>.+? )?over {length}'
  - '(?:moving|rolling) (?:average|avg|mean)(?: (?:of|for))?'
rolling:
  - '(?:as an? )?(?:rolling|moving) {length}(?: (?:total|sum)(?: of)?)?'
  - '(?:as an? )?{length} (?:rolling|moving|trailing)(?: (?:total|sum)(?: of)?)?'
# "Trailing 12 months" may also be the period.
trailing:
  - 'trailing {length}(?: (?:total|sum)(?: of)?)?'
average_per:
  - '(?:average|avg|mean) {each}'
  - '{each} (?:average|avg|mean)(?: of)?'
  - '(?:average|avg|mean) (?P<subject>.+? )(?:per|a) {unit}'
each: {day: daily, week: weekly, month: monthly, quarter: quarterly, year: yearly}
