-- Format 1. Times are UTC. Where two imports give the same thing, the later one counts.

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL DEFAULT (datetime()),
    is_example INTEGER NOT NULL,
    summary TEXT NOT NULL
) STRICT;

-- What tells a file that comes again: its SHA-256. The file itself is not kept.
CREATE TABLE files (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    name TEXT NOT NULL,
    digest BLOB NOT NULL
) STRICT;

-- Skipped rows and warnings.
CREATE TABLE remarks (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE scales (
    id INTEGER PRIMARY KEY,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    assignment TEXT NOT NULL,
    min REAL NOT NULL,
    max REAL NOT NULL,
    teacher_min REAL NOT NULL,
    teacher_max REAL NOT NULL
) STRICT;

-- The plain table of reviews. A teacher's row has no grader. A row with no grade says that a submission exists.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    grader TEXT NOT NULL,
    grade REAL,
    role TEXT NOT NULL,
    author TEXT NOT NULL,
    time TEXT NOT NULL,
    criteria TEXT NOT NULL
) STRICT;
CREATE INDEX reviews_by_work ON reviews (assignment, submission);
CREATE INDEX teachers_reviews ON reviews (id) WHERE role = 'teacher';

CREATE TABLE essays (
    id INTEGER PRIMARY KEY,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    text TEXT NOT NULL,
    unread TEXT
) STRICT;
CREATE INDEX essays_by_work ON essays (assignment, submission);

CREATE TABLE materials (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    assignment TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;

-- Those that the teacher typed. They outrank imported ones, and outlast the removal of an import.
CREATE TABLE grades (
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    grade REAL NOT NULL,
    PRIMARY KEY (assignment, submission)
) STRICT;

CREATE TABLE published (
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    grade REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    PRIMARY KEY (assignment, submission)
) STRICT;

CREATE TABLE settings (name TEXT PRIMARY KEY, value ANY) STRICT;

-- Every change. The last id is the course's revision.
CREATE TABLE log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL DEFAULT (datetime()),
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    assignment TEXT NOT NULL,
    submission TEXT NOT NULL,
    was REAL,
    now REAL,
    note TEXT NOT NULL,
    is_undone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX log_by_work ON log (assignment, submission);
