not_yet: “{text}” has not happened yet, so there are no figures for it. Ask for a forecast to look ahead.
understood_so_far: " The rest I read as: {reading}."
holds_no_numbers: "The column “{name}” does not hold numbers, so I cannot add it up. If it should, clean its values and ingest the data again."
