# Words by which joins are proposed. The data then has to bear each one out.

# Tables of the people who work for the business.
staff: &staff >-
  employee staff user person agent worker rep representative personnel associate salesperson
  salesrep technician operator admin emp empl usr

# A column named for one of the `parts` may refer to one of the `tables`.
roles:
  - tables: *staff
    parts: >-
      rep representative manager mgr supervisor boss salesperson salesman agent assignee approver
      reports assigned reviewer cashier clerk technician operator handler inspector recruiter
      csm sdr dispatcher planner analyst engineer underwriter adjuster assessor appraiser examiner
      auditor surveyor estimator investigator officer consultant specialist coordinator
      administrator accountant collector caseworker counselor counsellor interviewer trainer
      instructor mechanic installer picker packer preparer processor originator banker teller
      attorney nurse pharmacist therapist
      supv advisor adviser mentor employee staff worker owner author creator sender recipient requester reporter editor
      by
  - tables: customer client user member person cust cst usr mbr
    parts: >-
      buyer purchaser payer referrer user owner author creator sender recipient requester reporter
      reviewer by holder consignee consignor subscriber shopper
  - tables: customer client
    parts: customer client
  - tables: customer client address cust cst addr
    parts: ship bill sold deliver shipto billto soldto
  - tables: location site place airport station port terminal depot warehouse facility loc whse
    parts: origin orig destination dest pickup dropoff
  - tables: supplier vendor supp vend vndr
    parts: supplier vendor
  - tables: date calendar
    parts: date day dt

# In a table of staff, these parts are played by its own rows.
superiors: manager mgr supervisor supv boss reports mentor

# These end a table's name and say nothing of what its rows are.
fillers: master mstr mst mast info information header hdr list data dimension tab t d

# These are words of their own, and not short for `partner`, `carrier` or `planner`.
whole_words: >-
  act air art bank bill book build bus call camp car card care case claim class coach count cover
  deal drive farm fee file form fund game host job lead lease line list load log map mark pack page
  part pay plan play port post print race rate read rent role room route run sale sell serve ship
  shop sign site staff stock store task tax team test text time tour track trade train trip unit
  user view visit work

# An id with one of these before it was given by another system.
foreign: external ext legacy remote

# `item_id` beside `item_type` refers to a different table for each type.
kinds: type kind table entity model class

# Unrelated columns share these values, and single characters.
commonplace: >-
  yes no true false on off low medium high small large other unknown none null na n/a active
  inactive open closed new pending male female xs xl xxl

# In a description, the name of a table or key follows one of these.
references:
  - (?:references?|referencing|refers to|points to|links? to|linked to|joins? (?:to|with|on))
  - (?:foreign key|fk)\b(?:\W+(?:references?|referencing|to|into|from|of|on))?
  - (?:->|→|see(?= \w+\.\w))
# The name of a thing follows one of these.
identifies:
  - (?:id|identifier|key|code|uuid) (?:of|for)
  - identifies
# These end that name.
stops: >-
  who whom whose that which where when in on at for of to from with by if or and is was as this
  table dimension record row
articles: the a an each its their unique
negations: not no never formerly
