# The words by which scouting knows a column. Names are spelt out before they are compared.
words:
  # What a mark's name or a status says.
  deleted: deleted delete del removed purged trashed discarded tombstone tombstoned isdeleted
    softdeleted deletion 删除 已删除 是否删除
  archived: archived archive 已归档
  test: test testing tester demo dummy fake sandbox qa synthetic istest 测试 是否测试
  internal: internal staff employee bot house training simulated sample 内部
  successes: succeeded successful success
  live: livemode live production
  not_live: staging dev development uat
  void: void voided voiding vd cancel canceled cancelled cancellation cancelation cxl canc cnl cncl
    reversed reversal rvsd annulled duplicate duplicated dup dupe draft spam invalid superseded
    enteredinerror inerror can cxld cancd drft
    取消 已取消 作废 已作废 草稿 撤销
  failed: failed fail failure declined error errored bounced aborted unsuccessful rejected rej decl 失败
  taken_back: refunded returned chargeback chargedback writtenoff writeoff noshow denied abandoned
    withdrawn quote proforma waived forgiven comped
    已退款 已退货
  # Words that add nothing to a mark's name, or to a status.
  filler: is was has flag indicator ind yn at on date time timestamp datetime utc row record soft
    marked mark as for data mode logical logically fivetran sdc ab cdc airbyte hevo hvr etl dw dwh
    source src sys meta the entry only
  status_filler: by provider staff bank carrier customer user system admin auto payment order fully full posted
  # Rows of these stand for someone, or for a place of business.
  parties: account customer client user member patient organization organisation org tenant company
    merchant partner vendor supplier subscriber student learner guest donor player driver rider
    store shop clinic branch workspace team contact lead party person shipper policyholder borrower
    advertiser seller buyer passenger household site employer
  # A failure undoes a row of these. For an inspection or a job it is the result.
  payments: payment transaction charge transfer order invoice donation payout refund purchase sale
    deposit withdrawal booking receipt gift topup settlement remittance
  # A number that ends in one of these says who, as `sales_rep` does, and is no amount.
  staff: rep representative agent manager clerk owner person employee
  lines: line item detail
  # A line's amount of these is often in the firm's own currency, whatever its document's is.
  kept_at_home: cost costs cogs margin profit commission standard landed duty base home functional
    reporting book ledger 成本
  goods: product item article sku plan
  trials: group variant arm cell bucket drive day mode required result complete positive negative
  lessons: quiz exam homework assignment lab midterm essay lecture odi procedure consultation
  statuses: status state disposition outcome stage 状态
  kinds: type kind category class segment tier plan channel source role 类型
  environments: environment env mode
  operations: op operation action change cdc record row dml

  # Dates.
  date: date time timestamp datetime at on day utc key id sk
  starts: from start starts started starting begin begins began since effective inception hire hired
    join joined opened open admit admitted admission in enrolled enrollment enrolment activated
    activation checkin commencement signup subscribed onboarded 开始 生效
  ends: to end ends ended ending until till thru through expiry expires expired expiration expire
    termination terminated term left leave leaving exit separation closed close discharge discharged
    offboarded departed quit retired decommissioned disposed disposal
    out checkout lapse lapsed resigned resignation deactivated churned churn canceled cancelled cancel cancellation 结束 失效
  finishes: resolved resolution completed completion finished settled fulfilled paid decided
  validity: valid validity effective scd dbt row record version fivetran dw sys
  current: current latest
  histories: history historical version versions scd scd2 snapshot audit
  # A row of these holds for a thing until its next one does.
  postings: assignment allocation posting placement mapping rate price tier grade band ownership
    bridge xref
  loads: load loaded batch inserted insert imported
  pipelines: etl elt ingest ingested ingestion extract extracted synced sync fivetran airbyte sdc dw
    dwh dbt
  partitions: ds pt partition snapshot as of asof date
  revisions: version revision
  edits: updated update modified changed edited
  creation: created creation create
  events: placed purchase purchased occurred event start transaction
  bookings: booked booking book reserved reservation
  appointed: scheduled planned
  # These come after what a row tells of, and nobody dates it by them.
  follow_ups: response responded reply replied acknowledged assigned confirmed verified approved
    reviewed sent notified seen read login shipped ship delivered delivery
  plans: due expected estimated planned scheduled promised requested target next last birth
  calendar: date day week month quarter year weekday weekend holiday fiscal period dow doy yyyymm
    season half semester workday working business 年 月 日 季度
  calendars: date dates calendar time day days spine

  # Beside a level, these are parts of it.
  standing: due overdue owed owing unpaid arrears delinquent aged reserved allocated available
    committed backordered limit
  # With no level beside them, these only raise the question. So does a date with one of `takings`.
  held: remaining enrolled occupied vacant capacity held registered installed pending waiting
    unused unbilled deferred accrued exposure principal census
  takings: end ending captured counted position census
  rates: rate fx exchange factor conversion multiplier per to 汇率
  other_rates: tax vat interest discount commission hourly daily inflation growth fee
  # These name a column of any table, so the table's own name goes before them.
  generic: date name number id key code type description time timestamp
  no_words: asg asgn agr agrmnt enrl insp inst
  initials: crm csm cpc cpm ctr gmv ltv mrr nps pdf sms mtd ptr lbs mls bps mbs gps rpm prs
  table_endings: master header
  # A row with one of these for its name stands for "none".
  placeholders: unknown unk na notapplicable notavailable none unassigned notassigned unspecified
    notspecified missing undefined notset
  # These are short for several common words, so they are spelt out only to one of the warehouse's.
  ambiguous: acc adj mod prov str div sup
  # An abbreviation of one of these is never taken for a table's name: `stat_cd` is no station's.
  attributes: status type category class group level source reason method record version sequence
    currency priority
  marks: id key code number name

true_values: y yes t true 1 x 是
false_values: n no f false 0 否

abbreviations:
  account: acct acc accnt acnt
  actual: actl
  address: addr
  adjustment: adj
  admission: adm
  agent: agt
  amount: amt amnt
  appointment: appt
  approved: apprv aprv
  balance: bal
  begin: beg bgn
  birth: brth
  booking: bkg bkng
  branch: brn brch
  campaign: cmpgn
  cancel: cxl cncl cnl canc
  carrier: carr crr
  category: cat ctg ctgy catg
  cents: cts
  channel: chnl chn chan
  charge: chg chrg
  city: cty
  claim: clm
  class: cls
  client: clnt cli
  code: cd cde
  commission: comm cmsn
  company: cmpny
  contract: cntrct ctrct
  count: cnt
  country: ctry cntry
  created: crt crtd cre
  currency: ccy cur curr crncy
  customer: cust cst cus
  date: dt dte
  delivery: dlv dlvry deliv
  department: dept dpt
  description: desc dsc descr
  destination: dest dst
  detail: dtl
  diagnosis: diag dx
  discharge: disch dschg
  discount: disc dscnt
  distance: dist
  division: div
  document: doc
  duration: dur
  effective: eff efctv
  email: eml
  employee: emp empl
  encounter: enc
  entry: ent
  equipment: equip eqp
  estimated: est
  exchange: exch xchg
  expiry: exp expr
  facility: fac fclty
  first: fst frst
  flag: flg fl
  freight: frt
  gross: grs
  group: grp
  header: hdr
  history: hist hst
  hours: hrs
  indicator: ind
  invoice: inv invc
  item: itm
  last: lst
  level: lvl
  line: ln
  location: loc locn
  manager: mgr
  manufacturer: mfr
  market: mkt
  master: mstr mst mas mast
  member: mbr
  method: mthd meth
  modified: mod
  month: mth mnth
  name: nm nme
  number: no num nbr nr
  on hand: oh onhnd
  open: opn
  order: ord ordr
  organization: org
  origin: orig
  package: pkg
  paid: pd
  patient: pat ptnt
  payment: pmt pymt pmnt
  percent: pct
  phone: phn
  policy: pol plcy
  premium: prem prm
  pickup: pkup
  price: prc
  priority: prty
  product: prod prd
  project: proj prj
  promised: prom
  provider: prov prvdr
  quantity: qty
  quantity on hand: qoh
  quarter: qtr
  rate: rt
  reason: rsn
  received: rcvd
  record: rec
  region: rgn reg regn
  revenue: rev
  salary: sal
  sales: sls
  segment: seg sgmt
  sequence: seq
  service: svc srvc
  shipment: shp shpmt shpmnt
  source: src
  standard: std
  start: strt
  status: stat sts stts
  store: str
  subscription: subs subscr
  supplier: sup supp splr
  territory: terr
  test: tst
  ticket: tkt
  timestamp: ts tms dttm dtm
  total: tot ttl
  transaction: txn trx trn tran trans
  type: typ tp
  unit: unt
  updated: upd updt
  user: usr
  valid: vld
  value: val
  vehicle: veh
  vendor: vnd vndr vend
  version: ver
  volume: vol
  warehouse: whs whse
  weight: wt wgt
  year: yr
# What they mean instead before or after these words.
abbreviations_beside:
  cst: {cost: unit unt tot total amt std avg ship frt net}
  cur: {current: flg flag ind is rec row bal balance yn ver}
  curr: {current: flg flag ind is rec row bal balance yn ver}
  exp: {expense: amt amount tot total cat type typ, expected: dlv arr close}
  inv: {inventory: qty snap snapshot lvl level daily}
  orig: {original: amt amount prc price bal ccy cur qty}
  reg: {registration: dt date no num nbr ts, regular: hrs hours pay prc price}
  rev: {reversal: flg flag ind is yn, revision: no num nbr}
  disc: {disc: number no num, discharge: dt date ts}
  shp: {ship: dt date to from via addr cty mthd}
  cls: {close: dt date ts}
  per: {period: dt date end cd no}
  ind: {industry: dsc desc cd code nm name}
  org: {origin: trm loc zip cty port stn whs apt}
  trm: {term: dt date mth mths days}
  term: {termination: dt date}
  del: {deleted: flg flag ind is yn fl}
  dist: {district: id cd code nm name no}
  prov: {province: state cd code}
# Others are told by their consonants, as `drv` is. Where two fit, the first is meant.
nouns: account activity address agreement aircraft airport animal applicant application assessment
  asset assignment attendance attendee author bank batch benefit bill block board book borrower brand
  broker budget building business campus capacity card cargo case center certificate child clinic
  closed coach collection color complaint component consignee consultant contact container course
  coverage credit crew crop dealer debit deductible deposit depot device district doctor donation
  donor driver drug engine engineer enrollment event expense factory farm field flight floor fuel fund
  gallons gender gift grade grant guest harvest holder hospital hotel incident inspection instructor
  insurance interest journal journey labor language lease ledger lesson license listing loan machine
  maintenance margin material medication merchant message meter miles model nurse occupancy office
  operator outage owner parcel partner passenger person physician plan plant pledge position practice
  prescription principal procedure profit program promotion property purchase rating reading receipt
  refund rental repair request reservation resident restaurant result return room route schedule
  school score scrap season section session shift site source specialty staff station stock student
  subject supervisor tariff task teacher team technician tenant terminal trailer training transfer
  treatment trip truck tuition usage visit volunteer wage ward worker zone
# A table's name without breaks may be cut before these.
glued_table_endings: mst mstr mas mast hdr dtl trn txn typ hst bal
# No English word ends in these, so a name without breaks may be cut before them.
glued_endings: amt dt cd nm qty flg nbr cnt pct rgn prc
# After a prefix that all of a table's columns have, as in `CMDELF`, so may these.
short_endings: {'no': 'no', num: num, id: id, fl: flg, f: flg, 'n': 'no'}

usual_bases: USD EUR GBP
# Roughly how much of each a US dollar buys. Only the order of magnitude matters: it tells which way
# a table of rates runs, and no figure is ever converted by it.
per_dollar: {
  USD: 1, EUR: 0.9, GBP: 0.78, CHF: 0.89, CAD: 1.34, AUD: 1.48, NZD: 1.6, SGD: 1.34, JPY: 135,
  CNY: 7, HKD: 7.8, TWD: 31, KRW: 1300, INR: 81, IDR: 15500, VND: 24000, THB: 34, MYR: 4.4, PHP: 55,
  SEK: 10, NOK: 10, DKK: 6.8, ISK: 135, PLN: 4, CZK: 22.5, HUF: 345, RON: 4.5, RUB: 80, UAH: 36,
  ILS: 3.5, AED: 3.67, SAR: 3.75, KWD: 0.31, BHD: 0.38, ZAR: 17.5, KES: 128, BRL: 5.2, MXN: 19,
  CLP: 880, COP: 4100,
}
