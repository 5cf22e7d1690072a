import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="hosting is for Linux")


@pytest.fixture
def newcomers(monkeypatch):
    import grp
    import pwd

    from hosting.add_students import newcomers

    accounts = [pwd.struct_passwd((name, "", 1, 1, "", "", "")) for name in ("root", "old")]
    groups = [grp.struct_group(row) for row in [("class", "", 1, ["old"]), ("sudo", "", 2, [])]]
    monkeypatch.setattr(pwd, "getpwall", lambda: accounts)
    monkeypatch.setattr(grp, "getgrall", lambda: groups)
    return lambda roster: newcomers(roster, "class")


def test_only_new_names_get_an_account_and_each_gets_one(newcomers):
    assert newcomers("s1\r\n\r\nold\r\n s-2 \r\ns1") == ["s1", "s-2"]


@pytest.mark.parametrize("name", ["Capital", "two words", "--system", "a:b", "学生", "a" * 33])
def test_a_name_that_cannot_be_a_login_is_refused(newcomers, name):
    with pytest.raises(ValueError, match="cannot be a login"):
        newcomers(f"s1\n{name}")


@pytest.mark.parametrize("name", ["root", "sudo", "class"])
def test_a_name_that_the_machine_uses_is_never_taken_over(newcomers, name):
    with pytest.raises(ValueError, match="is in use"):
        newcomers(f"s1\n{name}")
