-- What format 3 adds to format 2: the course's platform. A token is never stored.
-- A `source` is the platform's id for one of its assignments.

CREATE TABLE connections (
    revision INTEGER PRIMARY KEY REFERENCES decisions,
    platform TEXT NOT NULL,
    site TEXT NOT NULL,
    course TEXT NOT NULL,
    course_name TEXT NOT NULL
) STRICT;

-- The imports that were pulled from the platform.
CREATE TABLE pulls (revision INTEGER PRIMARY KEY REFERENCES imports, source TEXT NOT NULL) STRICT;

-- Each step of sending a grade or feedback. It is no decision: what has been sent cannot be taken back.
CREATE TABLE deliveries (
    time TEXT NOT NULL,
    source TEXT NOT NULL,
    stage TEXT NOT NULL,
    user TEXT NOT NULL,
    submission TEXT NOT NULL,
    grade REAL,
    unrounded REAL,
    out_of REAL NOT NULL,
    feedback TEXT
) STRICT;
CREATE INDEX deliveries_by_source ON deliveries (source);
