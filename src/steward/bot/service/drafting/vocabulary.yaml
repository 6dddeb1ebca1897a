# What businesses of any trade call things. Each list is text with commas, in any number.
# A draft only proposes these words: none has a meaning until a steward accepts it.

lists:
  # In the names of tables.
  lines: line, item, detail, position
  people: >-
    employee, staff, worker, agent, rep, representative, driver, teacher, instructor, provider,
    doctor, nurse, technician, engineer, trainer, courier, consultant, adviser, advisor
  customers: >-
    customer, client, account, member, subscriber, user, patient, guest, student, learner, tenant,
    policyholder, borrower, donor, rider, passenger, shopper, buyer, player, shipper, merchant
  subscriptions: subscription, membership, contract, policy, lease, licence, license
  whole_custom: subscription, contract, policy, lease # whoever has none is no longer a customer
  deals: opportunity, deal
  promises: order, booking, reservation
  bills: invoice, bill
  payments: payment, receipt, collection
  cases: ticket, case, issue, incident, request, work order
  plans: target, budget, quota, goal, forecast
  paid_out: claim, supplier, vendor, purchase, purchase order, expense, payroll, benefit, payout
  sums: premium, revenue, cost, price, balance, income, interest, rent # a count of these misleads
  particles: in, out, up, off, on # no name by themselves, as in "check in"
  members: member, membership, subscriber
  no_plural: staff, personnel, crew, stock, inventory, usage, spend, feedback, equipment, payroll

  # In the names of columns.
  money: >-
    amount, total, subtotal, value, price, cost, fee, revenue, sales, spend, spent, charge, fare,
    tax, vat, discount, tip, freight, refund, premium, commission, rent, salary, wage, pay, bonus,
    profit, income, expense, payment, payout, interest, principal, balance, deposit, surcharge,
    penalty, fine, tuition, donation, budget, reserve, mrr, arr, gmv, cogs, paid, billed
  # These say only that it is an amount, so the table says of what.
  amount: amount, total, value, sum, grand, line, extended, final, local
  units: cent, cts, minor, pence, micro, usd, eur, gbp, dollar, euro, pound, in
  # Each row has its own one of these, and a sum of them means nothing.
  each: >-
    unit price, unit cost, per, rate, list, standard, limit, percent, percentage, pct, ratio, average, avg, min, max,
    minimum, maximum, hourly, nightly, daily, threshold, score, msrp, deductible, base price
  not_money: >-
    count, number, quantity, qty, unit, item, hour, minute, second, day, night, point, weight,
    distance, mile, km, kg, seat, visit, click, order count
  quantity: quantity, qty, unit, night, hour, hour worked, billable hour, quantity sold, unit sold, quantity ordered
  price: price, unit price, rate, nightly rate, hourly rate, daily rate, sale price, selling price
  unit_cost: unit cost, cost, cost price, standard cost, cost per unit, purchase price
  discount: discount
  vague: cost, fee, charge, price
  directions: from, to, origin, destination, source, target, home, away, start, end
  staff_roles: >-
    owner, manager, assignee, handler, clerk, seller, salesperson, underwriter, adjuster, coach,
    cashier, approver, author, supervisor, operator, officer, analyst, by
  naming: name, title, description
  measures: minute, min, second, sec, hour, day, kg, km, mile, ms
  snapshots: snapshot, snap, daily, weekly, monthly, history, level, eod
  recurring: mrr, monthly, monthly fee, monthly price, monthly recurring revenue
  held: seat, licence, license
  pay: salary, wage
  averaged: >-
    rating, score, star, csat, satisfaction, duration, wait, delay, latency, distance, weight,
    length, grade, age, night, minute
  indices: csat # by itself, one of these means its average
  status: status, state, stage, outcome, result, disposition
  flag: is, has, was, flag
  code: code, id, key, number, name, description, label
  date: date, at, on, time, timestamp, datetime, day, key, id, utc, actual
  falls_due: due
  not_an_event: >-
    birth, updated, modified, loaded, synced, deleted, last, next, valid, effective, expected,
    estimated, planned, promised, due, scheduled

  # Values of a status.
  undone: cancelled, canceled, void, voided, failed, declined, reversed, draft, bounced
  called_off: cancelled, canceled
  never_was: void, voided, draft, duplicate # no rate has these below its line
  ran_out: ended # beside this, a cancelled row never started
  not_yet: pending, processing, scheduled, initiated, authorized, authorised, submitted
  took_place: completed, complete, attended, done, kept
  missed: no show, missed # a rate of these is a share of the rows that were not called off
  unpaid: open, overdue, unpaid, past due, sent, issued, outstanding
  part_paid: partial, partially paid, part paid
  won: won, closed won
  lost: lost, closed lost
  deadline: promised, due, deadline, sla, expected, eta, required, requested
  # A row comes to be on a date with one of these verbs.
  beginning: created, booked, issued, submitted, opened, started, enrolled
  charged: tax, vat, fee, tip, interest, penalty, fine, surcharge, deposit
  hours: hour, hour worked, worked hour, hour logged, billable hour
  counted_statuses: no show, write off, chargeback, dropout
  active: active, in force, current, live

# Names for one thing. A table or column with one of them is offered the others.
same:
  tables:
    - customer, client
    - employee, staff, staff member
    - product, item
    - supplier, vendor
    - ticket, support ticket, support case
    - opportunity, deal
    - store, shop
    - booking, reservation
    - trip, ride
    - doctor, physician
    - teacher, instructor
    - student, learner
    - enrollment, enrolment
    - sales rep, sales representative, salesperson, rep
    - purchase order, po
  columns:
    - csat, csat score, satisfaction, satisfaction score, customer satisfaction
    - rating, review score, star rating
    - wait, wait time, waiting time
    - freight, freight charge, shipping charge
    - tax, vat
    - labor cost, labour cost
    - night, length of stay, stay length
    - tip, gratuity
    - specialty, speciality
    - industry, sector
  values:
    - cancelled, canceled
    - void, voided
    - overdue, past due
    - won, closed won
    - lost, closed lost
# These stand for the first name only where no table has that name.
stand_ins:
  customer: account
# What else stands for a thing before "cost" or "fee".
topics:
  shipment: shipping

# What the amounts of a kind of table are called. `means` is the everyday word that may be theirs.
amounts:
  - {tables: "work order, repair, maintenance", means: spend, names: "{thing} cost"}
  - {tables: "purchase order, purchase, procurement, vendor bill, supplier invoice", means: spend,
     names: "purchase spend, purchasing spend, procurement spend, supplier spend, spend on {things},
       spent with suppliers, spent on {things}, {topic} spend, {topic} cost, spent on {topic}"}
  - {tables: "invoice, bill", means: revenue,
     names: "invoiced amount, amount invoiced, invoiced, billings, billed amount, amount billed,
       billed, invoiced revenue, billed revenue"}
  - {tables: "order, sale, booking, reservation, trip, ride, rental, stay, load, job, transaction",
     means: revenue, names: "{thing} revenue, {thing} sales"}
  - {tables: "charge, fee, premium, donation", means: revenue, names: "{things}"}
  - {tables: "payment, receipt, collection, repayment", means: revenue,
     names: "{things}, cash collected, amount collected, collected, collections,
       money collected, {things} received, {things} collected, cash received"}
  - {tables: "refund, return, credit note", means: "",
     names: "refunds, refunded amount, amount refunded, refunded, refund amount"}
  - {tables: "expense, spend, cost, expenditure", means: spend,
     names: "{things}, {topic} spend, {topic} cost, {topic} expenses, spend on {topic},
       spent on {topic}"}
  - {tables: "loan, mortgage", means: "", names: "amount lent, amount disbursed, amount originated"}
  - {tables: "claim", means: "", names: "amount claimed, claimed amount"}
  - {tables: "payout, disbursement", means: "", names: "{things}, amount paid out, paid out"}
  - {tables: "commission, deposit, withdrawal, payroll", means: "", names: "{things}"}

# Words that may mean one of several figures, so a steward is asked which.
# `columns` are words that make a column a candidate, whatever its table.
everyday:
  revenue:
    names: >-
      revenue, sales, turnover, sales revenue, amount earned, amount sold,
      amount made, money made
    columns: revenue, sales, fare, premium, rent, tuition, turnover, gmv, billed
  spend:
    names: spend, spending, spent
    columns: spend, spent, cost, expense

levels:
  - {columns: "on hand, stock, inventory, in stock", of: things,
     names: "stock on hand, stock, inventory, units on hand, units in stock, stock level,
       inventory on hand"}
  - {columns: "on hand, stock, inventory", of: money, names: "stock value, inventory value"}
  - {columns: "mrr, monthly recurring revenue", of: money, names: "mrr, monthly recurring revenue"}
  - {columns: "ar, receivable", of: money, names: "receivables, accounts receivable, ar balance,
       accounts receivable balance"}

# What happens to things, by the words in a date's name. `verb` and `noun` name the time that it
# takes, `counted` its count, and `ends` says that the thing is over.
events:
  created: {dates: "create, created, creation", also: added}
  opened: {dates: "open, opened", also: "raised, created"}
  started: {dates: "start, started, begin"}
  signed up: {dates: "signup, sign up, signed up, join, joined, registration, registered"}
  hired: {dates: "hire, hired", also: joined, counted: "hires, new hires, joiners"}
  booked: {dates: "book, booked, booking, reserved"}
  enrolled: {dates: "enrol, enroll, enrolled, enrolment, enrollment"}
  admitted: {dates: "admit, admitted, admission", counted: admissions}
  checked in: {dates: "check in, checkin, checked in", counted: "check ins, checkins, arrivals"}
  checked out: {dates: "check out, checkout, checked out", counted: "check outs, checkouts"}
  picked up: {dates: "pickup, pick up, picked up", verb: pick up, noun: pickup, counted: pickups}
  disbursed: {dates: "disburse, disbursed, disbursement, funded, originated, origination",
    also: "funded, originated"}
  issued: {dates: "issue, issued"}
  submitted: {dates: "submit, submitted, submission, filed, reported", also: filed}
  approved: {dates: "approve, approved, approval", verb: approve, noun: approval}
  shipped: {dates: "ship, shipped, shipping", verb: ship, noun: shipping}
  dispatched: {dates: "dispatch, dispatched", verb: dispatch, noun: dispatch}
  delivered: {dates: "deliver, delivered, delivery", verb: deliver, noun: delivery, counted: deliveries}
  received: {dates: "receive, received, recv", verb: receive, noun: lead}
  paid: {dates: "pay, paid", verb: pay, noun: payment}
  settled: {dates: "settle, settled, settlement", verb: settle, noun: settlement}
  resolved: {dates: "resolve, resolved, resolution, solved", verb: resolve, noun: resolution}
  responded: {dates: "first response, response, responded", verb: respond, noun: response}
  completed: {dates: "complete, completed, completion, finished", verb: complete, noun: completion}
  closed: {dates: "close, closed, closure", verb: close, noun: closing}
  discharged: {dates: "discharge, discharged", verb: discharge, noun: stay, counted: discharges}
  returned: {dates: "return, returned"}
  cancelled: {dates: "cancel, cancelled, canceled, cancellation", also: canceled, ends: true,
    counted: cancellations}
  churned: {dates: "churn, churned", also: lost, ends: true}
  ended: {dates: "end, ended", ends: true}
  left: {dates: "leave, left, leaving, termination, terminated, term, exit", also: terminated, ends: true,
    counted: "leavers, departures, terminations"}
# What else is said of a customer's first date.
joining: signed up, joined, registered, added, created, acquired
# Who holds one of these, where that is no subscriber.
holders: {membership: member, policy: policyholder, lease: tenant}
# What one of these is called only if it took place.
once_held: {appointment: visit}
# Verbs that only say of these things that they came to be.
own_verbs:
  order: placed, received, taken
  booking: made, taken, received
  payment: received, made
  refund: issued, processed, given
  return: received, processed
  invoice: issued, raised, sent
  claim: filed, submitted, received
  reservation: made, taken, received
  ticket: received
  review: received
  complaint: received
  call: received
  request: received
  policy: sold, written, issued
  trip: taken
  application: received, submitted
  donation: received, made

# What is said of the customers in a table of sales, by that table's noun.
buying:
  order: ordering, ordered, buying, purchasing
  sale: buying, purchasing
  payment: paying, paid
  invoice: invoiced, billed
  booking: booked

# The share of rows with a status or a flag, by that value.
rates:
  cancelled, canceled: cancellation rate, cancel rate
  no show, missed: no show rate
  returned: return rate
  refunded: refund rate
  denied: denial rate
  rejected: rejection rate
  declined: decline rate
  approved: approval rate
  failed: failure rate
  completed: completion rate
  resolved: resolution rate
  escalated: escalation rate
  converted: conversion rate
  defaulted, default: default rate
  abandoned: abandonment rate
  late: late rate
  on time: on time rate
  passed: pass rate
  dropped, withdrawn: dropout rate

# One column's total over another's, where a table has both.
quotients:
  - {names: "occupancy rate, occupancy", of: "occupied, sold", over: "available, capacity",
     format: percent}
  - {names: "utilisation, utilization, utilisation rate, utilization rate", of: "used, billable",
     over: "available, capacity", format: percent}
  - {names: "click through rate, ctr", of: click, over: impression, format: percent}
  - {names: "cost per click, cpc", of: "spend, cost", over: click, format: currency}
  - {names: "average daily rate, adr", of: revenue, over: night, format: currency}
