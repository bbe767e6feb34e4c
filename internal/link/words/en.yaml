# English function words; see zh.yaml. An underscore stands for a space.

ignore: >-
  please pls plz thanks thank_you thx sorry hi hey hello morning good_morning quick_one quick_question
  can_you could_you would_you can_i could_i i i'd i'd_like i'm i_want i_need would_like
  we we've our us me the a an 's quick quickly asap exactly actually roughly ok okay there
stop: " - "

show: >-
  show list give get grab send tell remind display find pull pull_up plot chart graph draw calculate compute report see check look_at
  to_see to_know want need what what's whats how how's figure figures data doing look looking look_like perform performing in_terms_of terms
list: list
tell: tell send remind
layout: table chart graph
be: is was were are be been did do does have has had
light: >-
  get got make made generate generated bring_in brought_in earn earned receive received achieve achieved take take_in took took_in
  contribute contributed record recorded acquire acquired gain gained win won collect collected issue issued book booked bill billed
  give_away gave_away given handle handled process processed come_in came_in go went go_out went_out post posted hit
still: still
howmuch: how_many how_many_unique how_many_distinct how_much how_big how_large
many: how_many how_many_unique how_many_distinct
much: how_much how_big how_large
money: money yuan rmb cny dollars
amount: amount
numberof: number_of count_of no._of
count: count counts
percent: percent
howpercent: by_how_much by_what_percent by_what_percentage in_percent as_a_percentage
define: calculated defined definition
name: name names
actual: actual

prep: about in for during on at over of within across via through using with
partitive: of
from: from due_to come_from came_from comes_from because_of attributable_to accounted_for_by
means: via through using
directed: via through within
receiving: receive received got
located: located based
suffix: promotion promo sale campaign
with: with along_with together_with including
and: and as_well_as
plus: plus

each: each every for_each by_each per
every: each every for_each
per: per
by: by
split: >-
  break_down breakdown broken_down broken_out split grouped group distribution
  break_it_down break_that_down break_this_down break_it_out break_that_out split_it split_that
apart: respectively separately each side_by_side
together: combined together altogether in_total
total: total overall in_total altogether totals
whole: company company-wide companywide nationwide national nationally overall whole_company
all: all
other: other remaining
versus: compare compared comparison vs vs. versus stack_up

unit.day: day days date
unit.week: week weeks
unit.month: month months
unit.quarter: quarter quarters
unit.year: year years
unit.fiscal_quarter: fiscal_quarter fiscal_quarters
unit.fiscal_year: fiscal_year fiscal_years
plural: days weeks months quarters years fiscal_quarters fiscal_years
grain.day: daily day_by_day
grain.week: weekly week_by_week
grain.month: monthly month_by_month
grain.quarter: quarterly quarter_by_quarter
grain.year: yearly annually year_by_year
always: every daily weekly monthly quarterly yearly annually
average: average avg mean on_average
trend: trend trends trended trending over_time
running: cumulative running running_total
now: now right_now current currently latest at_the_moment on_hand
sofar: so_far to_date
ever: ever all-time all_time of_all_time
end: end end_of month-end year-end quarter-end closing
weekend: weekend weekends
weekdays: weekday weekdays

compare.year: yoy y/y year-over-year year_over_year year-on-year year_on_year
compare.previous: period-over-period period_over_period
step.day: dod day-over-day day_over_day day-on-day day_on_day
step.week: wow week-over-week week_over_week week-on-week week_on_week
step.month: mom m/m month-over-month month_over_month month-on-month month_on_month
step.quarter: qoq q/q quarter-over-quarter quarter_over_quarter quarter-on-quarter quarter_on_quarter
prior.previous: previous_period prior_period period_before
prior.day: day_before the_previous_day the_prior_day
prior.week: week_before the_previous_week the_prior_week
prior.month: month_before the_previous_month the_prior_month
prior.quarter: quarter_before the_previous_quarter the_prior_quarter
prior.year: >-
  year_before the_previous_year the_prior_year year_earlier a_year_ago fiscal_year_before
  same_period_last_year same_time_last_year same_month_last_year same_quarter_last_year same_period_a_year_ago
than: vs vs. versus compared_to compared_with compare_to compare_with compare_that_with compare_that_to against relative_to than
aligned: same_period_last_year same_time_last_year same_period_a_year_ago a_year_ago year_earlier
same: same_period same_days
rise: growth growth_rate grow grew grown growing increase increased rise rose up
fall: decline declined drop dropped decrease decreased fall fell down
rate: growth growth_rate percent_change percentage_change %_change
change: change changed percent_change percentage_change %_change difference up_or_down
more: more higher
less: less lower fewer

share: share shares proportion percentage percent fraction portion mix contribution % as_a_percentage
mix: mix
ratio: percent percentage
takes: >-
  share_of proportion_of percentage_of percent_of fraction_of portion_of slice_of %_of
  account_for accounted_for make_up made_up as_a_share_of as_a_percentage_of
among: of_that of_those of_which of_these

highest: highest largest biggest most greatest longest fastest
lowest: lowest smallest least fewest shortest slowest
size: largest biggest smallest
quality: longest shortest
most: most least fewest
fastest: fastest slowest
best: best best-selling best_selling top-selling top_selling best-performing best_performing strongest
worst: worst worst-selling worst-performing worst_performing weakest
ordinal.2: second 2nd
ordinal.3: third 3rd
top: top
bottom: bottom
ranking: rank ranked ranking sort sorted
descending: descending high_to_low highest_to_lowest from_high_to_low from_highest_to_lowest highest_first biggest_first largest_first
ascending: ascending low_to_high lowest_to_highest from_low_to_high from_lowest_to_highest lowest_first smallest_first
which: which what who which_one which_ones
several: which_ones
gt: over above more_than greater_than higher_than exceeding exceeded exceeds exceed topped
ge: at_least no_less_than
lt: under below less_than fewer_than lower_than
le: at_most no_more_than
orabove: or_more or_above and_above
orbelow: or_less or_fewer or_below
between: between
to: and

not: >-
  excluding exclude except except_for everything_except other_than not_including not_counting leaving_out leave_out drop without
  outside outside_of apart_from non-
except: excluded
un: not

then: and then so now what_about how_about
only: only just
instead: instead switch_to change_to make_it make_that
also: also add too as_well
adds: also add too as_well
that: same same_for same_thing that this again
it: it its their them those they
they: their them those they
any: regardless_of
we: we we've i
roughly: roughly
unread: do_we_need
article: a an
