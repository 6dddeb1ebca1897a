ratio_average_how: "Which average of {name} do you mean? It depends on the length of the periods."
ratio_average_of: "the average of each {unit}'s"
ratio_average_none: "no average: the figure of the whole period"
average_per_group: "average {name} per {group} that has any"
