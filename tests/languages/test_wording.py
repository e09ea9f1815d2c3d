"""Messages name things as the source does, whatever the front end has made of them."""

import pytest

from samples import report


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        (
            "a.go",
            'type Store struct{ db *sql.DB }\nfunc (s *Store) Drop() { s.db.Exec("DROP TABLE a") }',
            "`s.db.Exec()`",
        ),
        (
            "a.go",
            "func hello(w http.ResponseWriter, r *http.Request) {\n"
            '\tfmt.Fprintf(w, "<b>%s</b>", r.FormValue("name"))\n}',
            "`fmt.Fprintf()`",
        ),
        ("a.rs", 'fn clean() { std::fs::remove_file("a"); }', "`std::fs::remove_file()`"),
        ("a.c", "void run(void) { char a[9]; fgets(a, 9, stdin); system(a); }", "`fgets()`"),
        ("a.c", 'void ask(struct user *u) { scanf("%s", u->name); }', "`u->name`"),
        (
            "a.cpp",
            "struct User { char name[9]; void set(const char *a) { strcpy(name, a); } };",
            "`name`",
        ),
    ],
)
def test_a_message_uses_the_words_of_the_source(name, code, words):
    assert any(words in each["message"] for each in report(code + "\n", name)["findings"])
