//! The examples under `--help`.

pub const ALL: &str = "In a browser:
  gradus open

A week with Canvas or Moodle:
  gradus connect biology canvas canvas.example.edu --course 101
  gradus pull biology
  gradus serve biology                           grade a few
  gradus push biology --assignment 'Lab report' --publish

A week with files:
  gradus grade reviews.csv --out results         read results/report.html
  gradus next reviews.csv --out mine.csv         grade these, and fill in the sheet
  gradus grade reviews.csv --teacher mine.csv --out results
  gradus export --grades results/grades.csv --gradebook gradebook.csv --out upload.csv

To try it on an invented class:
  gradus simulate --students 60 --reviews 5 --known 12 --out class
  gradus grade class/reviews.csv --teacher class/teacher.csv --scale 0..10";

pub const GRADE: &str = "Examples:
  gradus grade reviews.csv --teacher mine.csv --scale 0..10 --step 0.5 --out results
  gradus grade reviews.csv --teacher mine.csv --published week1/grades.csv --explanations students";

pub const NEXT: &str = "Examples:
  gradus next reviews.csv --scale 0..10 --count 5
  gradus next reviews.csv --count 30 --among ta1,ta2,ta3 --out mine.xlsx";

pub const EXPLAIN: &str = "Examples:
  gradus explain s13 reviews.csv --teacher mine.csv --scale 0..10
  gradus explain hw1/s13 reviews.csv --teacher mine.csv --scale 0..10 --for-student";

pub const TOTAL: &str = "Examples:
  gradus total reviews.csv --teacher mine.csv --weight project=2 --reviewing 20 --reviews-each 4
  gradus total biology --gradebook gradebook.csv --into Coursework --out upload.csv";

pub const EVALUATE: &str = "Examples:
  gradus evaluate reviews.csv --teacher mine.csv --scale 0..10
  gradus evaluate reviews.csv --teacher mine.csv --folds folds.csv --predictions held-out.csv";

pub const AGREEMENT: &str = "Example:
  gradus agreement reviews.csv --teacher mine.csv --scale 0..10";

pub const OPEN: &str = "Examples:
  gradus open
  gradus open teaching/2026

If it is running on that folder already, this shows the running one.";

pub const ESSAYS: &str = "Examples:
  gradus essays grade submissions.zip --scored mine.csv --material chapter3.pdf --out essays
  gradus essays grade answers.csv --scored mine.csv --model-answer points.txt --encoder intfloat/e5-small-v2
  gradus essays grade late.docx --scorer essays/scorer.json";

pub const SERVE: &str = "Examples:
  gradus serve biology
  gradus grade biology --out results             the commands take the same folder";

pub const CONNECT: &str = "Examples:
  gradus connect biology canvas canvas.example.edu --course 101
  gradus connect biology moodle https://example.edu/moodle

It asks for a token, and keeps it in the system's keyring. If GRADUS_TOKEN is set, connect, pull and push use that,
ask nothing and store no token.";

pub const PULL: &str = "Examples:
  gradus pull biology --list
  gradus pull biology --assignment 'Lab report'";

pub const PUSH: &str = "Examples:
  gradus push biology --assignment 'Lab report' --publish --feedback
  gradus push biology --assignment 'Lab report' --reviews 3 --yes";

pub const DISCONNECT: &str = "Example:
  gradus disconnect biology";

pub const IMPORT: &str = "Examples:
  gradus import report.html --skipped skipped.csv
  gradus import marks.xlsx --sheet Week3 --column grader=From --column submission=To --format csv";

pub const EXPORT: &str = "Examples:
  gradus export --grades results/grades.csv --gradebook gradebook.csv --out upload.csv
  gradus export --grades results/grades.csv --gradebook worksheet.csv --assignment hw1 > upload.csv";

pub const ASSIGN: &str = "Example:
  gradus assign roster.csv --reviews 3 --seed 48611 --format csv > reviews.csv";

pub const SIMULATE: &str = "Example:
  gradus simulate --students 60 --reviews 5 --known 12 --out class";

pub const COMPLETIONS: &str = "Example:
  source <(gradus completions bash)";
