gt: longer than, heavier than, farther than, further than, taller than, wider than, lasting over, lasting more than, lasting longer than, weighing over, weighing more than
lt: shorter than, lighter than, lasting under, lasting less than, weighing under, weighing less than
also_a_period: over
