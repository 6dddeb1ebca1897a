# What generated tables are made of: `domain: {entity: columns}`. `>x` refers to the entity x.
# Several domains are close to Spider's on purpose: staff, shops, places, documents, shows, games.
people_ops:
  employee: name age city hire_date job_title salary gender email >department
  department: name budget location head_count
  review: year rating reviewer_name comments >employee
  bonus: amount year reason currency >employee
  absence: start_date end_date reason days >employee
  candidate: name source stage applied_date >department
  contract: start_date end_date is_full_time weekly_hours >employee
retail:
  store: name district city manager_name floor_area open_year
  product: name brand category price weight colour
  customer: name age city country segment signup_date
  order: order_date status channel total discount >customer >store
  order_line: quantity unit_price tax >order >product
  refund: amount reason refund_date >order
  promotion: name start_date end_date discount_rate >product
geography:
  country: name iso_code continent region population currency
  city: name population latitude longitude time_zone >country
  postal_area: code district households >city
  locale: language script is_default >country
  holiday: name holiday_date is_public >country
  exchange_rate: currency rate rate_date >country
content:
  document: title description author status version page_count >template >folder
  template: name type_code version valid_from valid_to
  folder: name path owner_name
  section: heading text position >document
  comment: text author posted_at >document
  signature: signer_name signed_at method >document
streaming:
  channel: name country language package is_hd
  series: title genre first_air_date rating >channel
  episode: title air_date duration director writer >series
  viewer: age country plan device
  viewing: started_at minutes is_complete >viewer >episode
  advert: advertiser slot price >channel
ticketing:
  venue: name city capacity location open_year
  artist: name country genre birth_year
  event: name event_date theme attendance >venue >artist
  ticket: price seat tier sold_at >event >visitor
  visitor: name age membership_level city
  sponsor: name amount industry >event
music:
  label: name country founded_year
  musician: name nationality age instrument >label
  album: title release_year format sales >musician
  track: title duration genre chart_position >album
  play: played_at country seconds >track
  royalty: amount period currency >track
gaming:
  player: name nationality birth_date level rank
  game: title genre platform release_date
  match: started_at result duration map >game
  score: points kills deaths position >match >player
  tournament: name prize_money city year >game
  purchase: item amount currency >player
freight:
  vessel: name type tonnage flag built_year
  port: name country location berths
  voyage: departure_date arrival_date status >vessel >port
  container: size weight contents >voyage
  incident: incident_date injured note severity >voyage
  customs_entry: tariff_code duty declared_value >container
finance:
  account: name type currency balance
  cost_centre: name manager_name region
  journal_entry: posted_date debit credit memo >account >cost_centre
  budget: year quarter amount >cost_centre
  invoice: number due_date amount status >account
  payment: paid_date amount method >invoice
  asset: name cost depreciation acquired_date >cost_centre
marketing:
  campaign: name channel budget start_date objective
  audience: name size country language
  creative: title format url >campaign
  impression: shown_at cost placement >creative >audience
  lead: name company source score >campaign
  newsletter: subject sent_at opens clicks >campaign
crm:
  company: name industry country revenue employees
  contact: name title email phone >company
  opportunity: name stage amount close_date >company >territory
  territory: name region quota
  activity: type subject occurred_at >contact
  quote: amount discount valid_until >opportunity
support:
  agent: name team language shift
  case: subject priority status opened_at >agent >queue
  queue: name target_hours region
  reply: text sent_at is_public >case
  survey: score comment answered_at >case
  article: title topic views language
web:
  user: country language device first_seen
  session: started_at duration source browser >user
  page: url title section
  page_view: viewed_at seconds referrer >session >page
  experiment: name hypothesis start_date
  exposure: variant exposed_at >experiment >user
billing:
  plan: name price interval tier
  subscriber: name country status joined_date
  subscription: start_date cancelled_date seats >plan >subscriber
  charge: amount currency status >subscription
  coupon: code percent_off expires_date >plan
  dispute: reason amount outcome >charge
supply:
  supplier: name country rating lead_days
  warehouse: name city capacity area
  part: name sku cost unit >supplier
  stock_level: quantity counted_date >part >warehouse
  purchase_order: order_date total status >supplier
  shipment: carrier shipped_date weight >purchase_order >warehouse
factory:
  plant: name city country capacity
  machine: model maker installed_year >plant
  work_order: quantity due_date status >machine
  defect: type severity found_at >work_order
  sensor_reading: temperature pressure read_at >machine
  downtime: minutes cause started_at >machine
health:
  patient: name age sex city blood_type
  doctor: name specialty years_of_work >clinic
  clinic: name city beds
  visit: visit_date reason cost >patient >doctor
  prescription: drug dose days >visit
  lab_result: test value unit >visit
insurance:
  holder: name age region occupation
  policy: type premium start_date status >holder >broker
  broker: name commission city
  claim: filed_date amount cause status >policy
  payout: amount paid_date >claim
banking:
  branch: name city district
  client: name age income net_worth citizenship >branch
  loan: principal rate term status >client
  card: network credit_limit issued_date >client
  transaction: amount merchant category booked_at >card
  fraud_alert: score rule outcome >transaction
education:
  school: name city type founded_year
  student: name age grade nationality >school
  teacher: name subject salary >school
  course: title credits level language >teacher
  enrolment: term mark status >student >course
  exam: exam_date score room >course
travel:
  airport: name code city country
  flight: number departs_at distance delay >airport >aircraft
  aircraft: model seats built_year
  passenger: name nationality loyalty_tier
  booking: fare cabin booked_date >flight >passenger
  hotel: name stars city rooms
property:
  building: name address floors height built_year
  unit: number area bedrooms rent >building
  tenant: name phone income
  lease: start_date end_date deposit >unit >tenant
  repair: description cost reported_date >unit
energy:
  station: name fuel capacity region
  meter: serial type installed_date >tariff
  tariff: name rate standing_charge
  consumption: kwh read_at >meter
  outage: started_at minutes cause >station
  emission: tonnes gas year >station
fleet:
  vehicle: make model year mileage fuel
  driver: name age licence_class city
  trip: started_at distance fare rating >vehicle >driver
  refuelling: litres price station_name >vehicle
  accident: occurred_at damage injuries >trip
it:
  service: name tier owner_name language
  host: name region cores memory >service
  deployment: version deployed_at result >service
  alert: severity raised_at message >host
  licence: vendor seats cost expires_date
  access_request: role status requested_at >service
telecom:
  tower: name city height band
  line: number type activated_date >bundle
  bundle: name minutes gigabytes price
  call: started_at seconds destination >line >tower
  roaming: country megabytes cost >line
legal:
  matter: title type court status >counsel
  counsel: name firm hourly_rate
  agreement: title party signed_date value >matter
  clause: text type position >agreement
  filing: filed_date description pages >matter
restaurants:
  outlet: name city seats cuisine
  dish: name price calories category
  reservation: party_size reserved_at status >outlet
  bill: total tip paid_at >reservation
  ingredient: name cost allergen >dish
  inspection: inspected_date grade notes >outlet
sport:
  club: name city founded_year >ground
  ground: name capacity surface location
  athlete: name age height nationality position >club
  fixture: played_date attendance result season >ground
  transfer: fee transfer_date >athlete
  award: name year category >athlete
