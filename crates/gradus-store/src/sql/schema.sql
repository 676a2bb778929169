-- The tables of format 2, to which platform.sql adds.
-- Rows are only ever added: schema.rs gives every table triggers that refuse anything else.
-- Times are UTC. `assignment` is an assignment's key, and `assignment_name` what it was called at the time.
-- `min` and `max` are the peers' scale, and `teacher_min` and `teacher_max` the teacher's.

-- One line for each decision. The last revision is the course's.
CREATE TABLE log (
    revision INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    assignment_name TEXT NOT NULL,
    submission TEXT NOT NULL,
    was REAL,
    now REAL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL
) STRICT;

-- What each line decides. `kind` says which of the other columns are filled.
CREATE TABLE decisions (
    revision INTEGER PRIMARY KEY REFERENCES log,
    kind TEXT NOT NULL,
    assignment INTEGER,
    submission TEXT,
    grader TEXT,
    grade REAL,
    step REAL,
    min REAL,
    max REAL,
    teacher_min REAL,
    teacher_max REAL,
    name TEXT,
    joined_into INTEGER,
    taken_back INTEGER REFERENCES log,
    change TEXT,
    comment TEXT,
    digest BLOB,
    reviewing_share REAL,
    reviews_each INTEGER
) STRICT;

-- A typed grade's points by criterion.
CREATE TABLE typed_points (revision INTEGER NOT NULL REFERENCES decisions, criterion TEXT NOT NULL, points REAL) STRICT;
CREATE INDEX typed_points_by_revision ON typed_points (revision);

CREATE TABLE weights (
    revision INTEGER NOT NULL REFERENCES decisions,
    assignment INTEGER NOT NULL,
    weight REAL NOT NULL
) STRICT;

-- The grades of a publication. Its scale and step are in `decisions`.
CREATE TABLE published (
    revision INTEGER NOT NULL REFERENCES decisions,
    assignment INTEGER NOT NULL,
    submission TEXT NOT NULL,
    grade REAL NOT NULL,
    low REAL,
    high REAL,
    explanation TEXT,
    before_adjustment REAL,
    is_bare_zero INTEGER NOT NULL,
    unmoderated REAL
) STRICT;
CREATE INDEX published_by_revision ON published (revision);

-- The submissions whose reviews a strike is about. Its grader is in `decisions`.
CREATE TABLE struck (
    revision INTEGER NOT NULL REFERENCES decisions,
    assignment INTEGER NOT NULL,
    submission TEXT NOT NULL
) STRICT;
CREATE INDEX struck_by_revision ON struck (revision);

-- What each decision did to each submission's grade: to the teacher's, the published one or its adjustments, by `kind`.
CREATE TABLE history (
    revision INTEGER NOT NULL REFERENCES log,
    assignment INTEGER NOT NULL,
    assignment_name TEXT NOT NULL,
    submission TEXT NOT NULL,
    kind TEXT NOT NULL,
    was REAL,
    was_min REAL,
    was_max REAL,
    now REAL,
    now_min REAL,
    now_max REAL,
    published REAL,
    published_min REAL,
    published_max REAL,
    was_adjusted TEXT,
    now_adjusted TEXT
) STRICT;
CREATE INDEX history_by_revision ON history (revision);
CREATE INDEX history_by_submission ON history (submission);

CREATE TABLE imports (
    revision INTEGER PRIMARY KEY REFERENCES decisions,
    number INTEGER NOT NULL UNIQUE,
    is_example INTEGER NOT NULL,
    summary TEXT NOT NULL
) STRICT;

-- The bytes of each imported file, once, under their SHA-256. Files that came in format 1 are missing.
CREATE TABLE contents (digest BLOB PRIMARY KEY, bytes BLOB NOT NULL) STRICT;

-- `settings` is JSON.
CREATE TABLE files (
    revision INTEGER NOT NULL REFERENCES imports,
    name TEXT NOT NULL,
    digest BLOB NOT NULL,
    settings TEXT NOT NULL
) STRICT;

-- Skipped rows, warnings and notes. `remedy` is JSON.
CREATE TABLE diagnostics (
    revision INTEGER NOT NULL REFERENCES imports,
    severity TEXT NOT NULL,
    kind TEXT NOT NULL,
    file TEXT,
    row INTEGER,
    message TEXT NOT NULL,
    advice TEXT,
    remedy TEXT
) STRICT;
CREATE INDEX diagnostics_by_revision ON diagnostics (revision);

-- `other_ids` is a JSON object.
CREATE TABLE people (
    revision INTEGER NOT NULL REFERENCES imports,
    id TEXT NOT NULL,
    name TEXT,
    address TEXT,
    other_ids TEXT NOT NULL
) STRICT;
CREATE INDEX people_by_revision ON people (revision);

-- A part is what one import brings to one assignment. The tables below hold its records.
-- The `new_` scales are those that the import gives the assignment, if any.
CREATE TABLE parts (
    part INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL REFERENCES imports,
    assignment INTEGER NOT NULL,
    assignment_name TEXT NOT NULL,
    name_in_files TEXT NOT NULL,
    min REAL,
    max REAL,
    teacher_min REAL,
    teacher_max REAL,
    new_min REAL,
    new_max REAL,
    new_teacher_min REAL,
    new_teacher_max REAL,
    is_scale_assumed INTEGER NOT NULL,
    has_essays INTEGER NOT NULL,
    is_summed_by_rubric INTEGER NOT NULL
) STRICT;

CREATE TABLE withdrawn_staff_grades (part INTEGER NOT NULL REFERENCES parts, submission TEXT NOT NULL) STRICT;

CREATE TABLE criteria (
    part INTEGER NOT NULL REFERENCES parts,
    name TEXT NOT NULL,
    min REAL,
    max REAL,
    weight REAL
) STRICT;

CREATE TABLE members (part INTEGER NOT NULL REFERENCES parts, person TEXT NOT NULL, group_id TEXT NOT NULL) STRICT;
CREATE INDEX members_by_part ON members (part);

CREATE TABLE materials (part INTEGER NOT NULL REFERENCES parts, text TEXT NOT NULL) STRICT;

CREATE TABLE examples (
    part INTEGER NOT NULL REFERENCES parts,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    grade REAL NOT NULL
) STRICT;

-- `text` is null where the files have no work.
CREATE TABLE submissions (
    part INTEGER NOT NULL REFERENCES parts,
    submission TEXT NOT NULL,
    title TEXT,
    text TEXT,
    unread TEXT,
    participants TEXT -- numbers between spaces
) STRICT;
CREATE INDEX submissions_by_part ON submissions (part);

-- `kind` is file or link.
CREATE TABLE attachments (
    part INTEGER NOT NULL REFERENCES parts,
    submission TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL
) STRICT;
CREATE INDEX attachments_by_part ON attachments (part);

CREATE TABLE adjustments (
    part INTEGER NOT NULL REFERENCES parts,
    submission TEXT NOT NULL,
    change TEXT NOT NULL,
    note TEXT
) STRICT;

CREATE TABLE allocated (
    part INTEGER NOT NULL REFERENCES parts,
    submission TEXT NOT NULL,
    grader TEXT NOT NULL,
    code TEXT NOT NULL
) STRICT;
CREATE INDEX allocated_by_part ON allocated (part);

CREATE TABLE authors (part INTEGER NOT NULL REFERENCES parts, submission TEXT NOT NULL, person TEXT NOT NULL) STRICT;
CREATE INDEX authors_by_part ON authors (part);

-- `role` is peer, self or staff. A review with no grade withdraws an earlier import's. `time` is in seconds since 1970.
CREATE TABLE reviews (
    review INTEGER PRIMARY KEY,
    part INTEGER NOT NULL REFERENCES parts,
    submission TEXT NOT NULL,
    role TEXT NOT NULL,
    grader TEXT,
    grade REAL,
    comment TEXT,
    time INTEGER,
    file TEXT,
    row INTEGER
) STRICT;
CREATE INDEX reviews_by_part ON reviews (part);

CREATE TABLE points (
    review INTEGER NOT NULL REFERENCES reviews,
    criterion TEXT NOT NULL,
    points REAL,
    comment TEXT
) STRICT;
CREATE INDEX points_by_review ON points (review);
