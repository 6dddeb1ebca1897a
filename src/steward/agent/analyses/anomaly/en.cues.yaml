# These ask by themselves.
anomalies: >-
  anomaly, anomalies, any anomaly, any anomalies, anomaly detection, outliers, any outliers,
  irregularities, any irregularities, unusual activity, any unusual activity, anything unusual,
  anything abnormal, anything odd, anything strange, anything weird, anything unexpected,
  anything out of the ordinary, anything unusual about, anything odd about,
  anything strange about, something unusual, spikes and dips, spikes or dips,
  any spikes or dips, spikes and drops, spikes or drops, any spikes or drops, any spikes, any dips,
  did anything unusual happen to, did anything unusual happen with,
  has anything unusual happened to, has anything unusual happened with
opening: >-
  is there, are there, was there, were there, has there been, have there been, do you see,
  did we see, do we see, have we seen, did we have, detect, spot, flag, identify,
  look for, check for, scan for
do: does, do, did
# These ask only with a verb or a step, since "unusual orders" may mean a list of them.
unusual: unusual, abnormal, anomalous, atypical, odd, strange, weird, out of the ordinary, normal
is: is, are, was, were
looks: look, looks, looked, seem, seems, seemed
which_day: which days, what days, which day, which dates, on which days
which_week: which weeks, what weeks, which week, in which weeks
which_month: which months, what months, which month, in which months
unusual_day: unusual days, any unusual days, abnormal days, anomalous days, odd days, outlier days
unusual_week: unusual weeks, any unusual weeks, abnormal weeks, anomalous weeks, odd weeks
unusual_month: unusual months, any unusual months, abnormal months, anomalous months, odd months
lately: lately, recently
