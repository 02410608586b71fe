from django.db import migrations

GUARDS = """
CREATE FUNCTION review_refuse_own_sign_off() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM review_revision WHERE id = NEW.revision_id AND author_id <> NEW.reviewer_id) THEN
        RAISE check_violation USING MESSAGE = 'A revision must be signed off by someone other than its author.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER second_person BEFORE INSERT OR UPDATE ON review_signoff
    FOR EACH ROW EXECUTE FUNCTION review_refuse_own_sign_off();

CREATE FUNCTION review_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'A revision cannot be changed. Add a new one.';
END $$;
CREATE TRIGGER immutable BEFORE UPDATE ON review_revision
    FOR EACH ROW EXECUTE FUNCTION review_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [
        migrations.RunSQL([GUARDS], "DROP FUNCTION review_refuse_own_sign_off, review_refuse_change CASCADE")
    ]
