-- The Postgres schema comes first: everything else, goose's table included, lives in it.

-- +goose Up
-- +goose StatementBegin
DO $$
DECLARE
    wanted text := current_setting('lanes_index.schema', true); -- NULL under the goose command
BEGIN
    -- IF NOT EXISTS alone demands CREATE on the database even when the schema is there.
    IF wanted <> '' AND NOT EXISTS (SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = wanted) THEN
        EXECUTE format('CREATE SCHEMA IF NOT EXISTS %I', wanted);
    END IF;
END
$$;
-- +goose StatementEnd

-- +goose Down
-- The schema stays: an administrator may own it, and it carries the reader's grants.
