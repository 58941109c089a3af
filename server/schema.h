#pragma once

namespace simyard::server {

// Entry N takes a store from format N to N + 1. A released entry is never edited: add another.
inline constexpr const char* kMigrations[] = {R"sql(
  -- One thing to compute. `key` is half the SHA-256 of its fingerprint and spec; `task` is a Task of records.proto.
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    task BLOB NOT NULL);

  -- `scope` is '' if anyone may reuse the result, a user's name if their own worker made it, and NULL if nobody may.
  CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    scope TEXT,
    succeeded INTEGER NOT NULL,
    outcome BLOB NOT NULL,
    artifacts BLOB NOT NULL);
  CREATE INDEX reusable_results ON results (job, scope, succeeded) WHERE scope IS NOT NULL;

  -- Until `received` reaches `points`, a sweep is still being submitted, and is neither shown nor run.
  CREATE TABLE sweeps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    request_id TEXT NOT NULL,
    name TEXT NOT NULL,
    priority INTEGER NOT NULL,
    no_cache INTEGER NOT NULL,
    own_workers INTEGER NOT NULL,
    seconds_limit REAL NOT NULL,
    memory_limit INTEGER NOT NULL,
    submitted REAL NOT NULL,
    finished REAL,
    points INTEGER NOT NULL,
    received INTEGER NOT NULL DEFAULT 0,
    pending INTEGER NOT NULL DEFAULT 0,
    succeeded INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    cached INTEGER NOT NULL DEFAULT 0,
    UNIQUE (owner, request_id));
  CREATE INDEX unfinished_sweeps ON sweeps (owner) WHERE finished IS NULL;

  -- A point without a result is pending if it is in the queue, and otherwise cancelled.
  CREATE TABLE points (
    sweep INTEGER NOT NULL,
    point INTEGER NOT NULL,
    job INTEGER NOT NULL,
    result INTEGER,
    cached INTEGER NOT NULL,
    label BLOB NOT NULL,
    PRIMARY KEY (sweep, point)) WITHOUT ROWID;

  CREATE TABLE queue (
    sweep INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    point INTEGER NOT NULL,
    job INTEGER NOT NULL,
    PRIMARY KEY (sweep, fingerprint, point)) WITHOUT ROWID;
  CREATE INDEX queue_by_job ON queue (job);

  -- Which files are needed: a job's inputs, where `result` is 0, and each result's artifacts.
  CREATE TABLE file_uses (
    hash TEXT NOT NULL,
    job INTEGER NOT NULL,
    result INTEGER NOT NULL,
    PRIMARY KEY (hash, job, result)) WITHOUT ROWID;

  -- `hash` is the token's SHA-256, and `role` a Role of messages.proto.
  CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    role INTEGER NOT NULL,
    created REAL NOT NULL,
    revoked INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;

  CREATE TABLE quotas (
    name TEXT PRIMARY KEY,
    running INTEGER NOT NULL,
    pending INTEGER NOT NULL) WITHOUT ROWID;
)sql"};

}  // namespace simyard::server
