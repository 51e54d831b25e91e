"""The database's tables. To change them, add a step; never edit one that has been released."""

APPLICATION_ID = 0x4C4B4C4B

_ANNOTATIONS = (
    "ALTER TABLE files ADD COLUMN date INTEGER",  # What filters go by. NULL until worked out.
    "ALTER TABLE files ADD COLUMN name TEXT",
    "ALTER TABLE contents ADD COLUMN place INTEGER",
    "ALTER TABLE contents ADD COLUMN has_new_words INTEGER",
    "CREATE INDEX files_undated ON files (content) WHERE date IS NULL AND content IS NOT NULL",
    "CREATE INDEX contents_by_place ON contents (place) WHERE latitude IS NOT NULL",
    "CREATE INDEX contents_by_camera ON contents (camera) WHERE camera IS NOT NULL",
    "CREATE INDEX contents_with_new_words ON contents (id) WHERE has_new_words",
    """CREATE TRIGGER facts_changed AFTER UPDATE OF facts ON contents
    WHEN new.facts IS NOT old.facts BEGIN
        UPDATE files SET date = NULL WHERE content = new.id;
        DELETE FROM writing WHERE id = 2 * new.id + 1;
        UPDATE contents SET place = NULL, has_new_words = coalesce(
            json_type(facts, '$.title'), json_type(facts, '$.caption'),
            json_type(facts, '$.keywords')
        ) IS NOT NULL WHERE id = new.id;
    END""",
)

_WRITING = (
    """CREATE TABLE writing (
        id INTEGER PRIMARY KEY,                  -- twice the content's, plus one for its metadata
        content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
        length INTEGER NOT NULL,                 -- in words
        tokens TEXT NOT NULL,
        skeleton TEXT NOT NULL,
        words TEXT NOT NULL                      -- JSON: the text, box and page of each
    )""",
    "CREATE INDEX writing_by_content ON writing (content)",
    """CREATE VIRTUAL TABLE writing_tokens USING fts5 (
        tokens, content = writing, content_rowid = id, columnsize = 0, tokenize = ascii
    )""",
    """CREATE VIRTUAL TABLE writing_trigrams USING fts5 (
        skeleton, content = writing, content_rowid = id, columnsize = 0, tokenize = trigram
    )""",
    """CREATE TRIGGER writing_added AFTER INSERT ON writing BEGIN
        INSERT INTO writing_tokens (rowid, tokens) VALUES (new.id, new.tokens);
        INSERT INTO writing_trigrams (rowid, skeleton) VALUES (new.id, new.skeleton);
    END""",
    """CREATE TRIGGER writing_removed AFTER DELETE ON writing BEGIN
        INSERT INTO writing_tokens (writing_tokens, rowid, tokens)
        VALUES ('delete', old.id, old.tokens);
        INSERT INTO writing_trigrams (writing_trigrams, rowid, skeleton)
        VALUES ('delete', old.id, old.skeleton);
    END""",
)

_LATER_PASSES = (
    """CREATE TABLE marks (                      -- what each later pass has dealt with
        content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
        pass TEXT NOT NULL,
        version TEXT NOT NULL,
        PRIMARY KEY (content, pass, version)
    ) WITHOUT ROWID""",
    "CREATE INDEX contents_with_frames ON contents (id) WHERE frames > 1",
    """CREATE TABLE moments (
        id INTEGER PRIMARY KEY,
        content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
        page INTEGER,
        time REAL,
        preview BLOB NOT NULL
    )""",
    "CREATE INDEX moments_by_content ON moments (content, page, time)",
    """CREATE TABLE moment_vectors (
        moment INTEGER NOT NULL REFERENCES moments ON DELETE CASCADE,
        fingerprint TEXT NOT NULL,
        value BLOB NOT NULL,
        UNIQUE (moment, fingerprint)
    )""",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE folders (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,
            profile TEXT NOT NULL,
            exclude TEXT NOT NULL DEFAULT '[]',
            anchors TEXT NOT NULL DEFAULT '{}',  -- mount points and their identities
            problems TEXT NOT NULL DEFAULT '{}', -- what the last walk could not look at
            revision INTEGER NOT NULL DEFAULT 0, -- counts commits to its files
            removals INTEGER NOT NULL DEFAULT 0  -- counts those that took a picture away
        )""",
        """CREATE TABLE contents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            hash BLOB NOT NULL UNIQUE,           -- SHA-256 of the whole file
            pixel_hash BLOB NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            format TEXT NOT NULL,
            transparent INTEGER NOT NULL,
            recipe INTEGER REFERENCES recipes    -- the fingerprints that it has results for
        )""",
        "CREATE INDEX contents_by_pixels ON contents (pixel_hash)",
        """CREATE TABLE files (
            path BLOB NOT NULL,
            folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            changed INTEGER NOT NULL,
            content INTEGER REFERENCES contents,
            problem TEXT,                        -- why there is no content
            reader TEXT,                         -- the decoders that failed; NULL to try again
            revision INTEGER NOT NULL,
            PRIMARY KEY (path, folder)
        ) WITHOUT ROWID""",
        "CREATE INDEX files_by_content ON files (content)",
        "CREATE INDEX files_by_revision ON files (folder, revision, content)",
        "CREATE TABLE fingerprints (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE)",
        "CREATE TABLE recipes (id INTEGER PRIMARY KEY, fingerprints TEXT NOT NULL UNIQUE)",
        """CREATE TABLE results (
            content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
            fingerprint INTEGER NOT NULL REFERENCES fingerprints,
            value BLOB NOT NULL,
            UNIQUE (content, fingerprint)
        )""",
        """CREATE TABLE orphans (
            content INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
            since REAL NOT NULL                  -- when a file last stopped holding it
        )""",
        "CREATE TABLE shelves (key TEXT PRIMARY KEY, roots TEXT NOT NULL, manifest TEXT NOT NULL)",
        "CREATE TABLE settings (key TEXT PRIMARY KEY, roots TEXT NOT NULL, value TEXT NOT NULL)",
        """CREATE TABLE distinctions (           -- pairs that the user says are not duplicates
            first BLOB NOT NULL,
            second BLOB NOT NULL,
            PRIMARY KEY (first, second)
        ) WITHOUT ROWID""",
    ),
    (
        # The id of the encoder that a folder keeps. Schema 1 knew only one.
        "ALTER TABLE folders ADD COLUMN model TEXT",
        "UPDATE folders SET model = 'google/siglip-base-patch16-224' WHERE profile != 'classic'",
        # Zero for a subfolder that has a profile or model of its own, but its parent's files.
        "ALTER TABLE folders ADD COLUMN holds_files INTEGER NOT NULL DEFAULT 1",
        # The part of `recipe` that is up to date. The rest serves until it is replaced.
        "ALTER TABLE contents ADD COLUMN current_recipe INTEGER REFERENCES recipes",
        "UPDATE contents SET current_recipe = recipe",
        # Counts the times that results were replaced.
        "ALTER TABLE contents ADD COLUMN edition INTEGER NOT NULL DEFAULT 0",
        # Fingerprints ended in the decoder's version, so a new decoder would have hidden them all.
        "UPDATE fingerprints SET text = substr(text, 1, length(text) - 2)",
        """UPDATE recipes SET fingerprints = replace(fingerprints, ':1"', '"')""",
        # All facts as JSON, and again those that SQL selects by. NULL until they are read.
        "ALTER TABLE contents ADD COLUMN facts TEXT",
        "ALTER TABLE contents ADD COLUMN taken INTEGER",  # Local time, in seconds as if UTC.
        "ALTER TABLE contents ADD COLUMN camera TEXT",
        "ALTER TABLE contents ADD COLUMN latitude REAL",
        "ALTER TABLE contents ADD COLUMN longitude REAL",
        "ALTER TABLE contents ADD COLUMN frames INTEGER",
        # The version of the decoder that the current results agree with.
        "ALTER TABLE contents ADD COLUMN decoder INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE shelves RENAME TO array_stores",
        *_ANNOTATIONS,
        *_WRITING,
        *_LATER_PASSES,
        """CREATE TABLE verdicts (               -- on whether two contents are copies
            first INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
            second INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
            stage TEXT NOT NULL,                 -- how hard previews were tried, or 'files'
            version INTEGER NOT NULL,
            verdict TEXT NOT NULL,
            UNIQUE (first, second, stage)
        )""",
        "CREATE INDEX verdicts_by_second ON verdicts (second)",
        """CREATE TABLE shortlists (             -- what each content has been compared with
            content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
            task INTEGER NOT NULL,
            version INTEGER NOT NULL,
            checksum INTEGER NOT NULL,
            others TEXT NOT NULL,
            PRIMARY KEY (content, task)
        ) WITHOUT ROWID""",
        """CREATE TRIGGER verdicts_expire AFTER UPDATE OF edition ON contents BEGIN
            DELETE FROM verdicts WHERE first = new.id OR second = new.id;
            DELETE FROM shortlists WHERE content = new.id;
        END""",
        """CREATE TABLE distinct_files (         -- files that the user says are not duplicates
            mark INTEGER NOT NULL,
            path BLOB NOT NULL,
            hash BLOB NOT NULL,
            look BLOB NOT NULL,
            is_other INTEGER NOT NULL
        )""",
        # Schema 1 marked pairs of hashes. One hash twice meant all the files that had it.
        """INSERT INTO distinct_files
            WITH pairs AS (SELECT row_number() OVER () AS mark, * FROM distinctions),
            holders AS (SELECT DISTINCT path, hash FROM files JOIN contents ON id = content)
            SELECT mark, path, hash, x'', 0 FROM pairs JOIN holders ON hash = first
            WHERE first = second
            UNION ALL
            SELECT mark, coalesce(min(path), x''), side, x'', 0
            FROM (
                SELECT mark, first AS side FROM pairs WHERE first != second
                UNION ALL SELECT mark, second FROM pairs WHERE first != second
            ) LEFT JOIN holders ON hash = side GROUP BY mark, side""",
        "DROP TABLE distinctions",
    ),
)
