import pytest

from blether.errors import LogError


def log(*stamps):
    return "".join(f"{stamp}\n" if stamp[0] in "-*S" else f"{stamp} <kip> hi\n" for stamp in stamps)


@pytest.mark.parametrize(
    "stamp",
    ["2021-03-25T21:05:07", "[2021-03-25T20:05:07.417Z]", "[2021-03-25T15:05:07-0500]", "1616702707", "[1616702707123]",
     "[25/03/2021 21:05:07]", "[3/25/21 9:05:07 PM]", "25.03.2021 21:05:07", "25.03.2021 21.05.07", "20210325210507",
     "[Thursday, March 25, 2021] [9:05:07 p.m.]", "[Thursday 25 March 2021] [21:05:07]", "Thu Mar 25 21:05:07 2021",
     "[25-Mar-2021 21:05:07]", "2021/03/25 20:05:07 UTC", "20210325T200507Z", "2021.03.25-21:05:07",
     "[25/Mar/2021:21:05:07 +0100]", "25/03/21 21:05:07", "25.03.21 21:05:07", "20210325 210507",
     "[25-Mar-21 09:05:07 PM]", "mar 25 mar 2021 21:05:07",
     "[Donnerstag, 25. März 2021] [21:05:07 Mitteleuropäische Normalzeit]", "[jueves, 25 de marzo de 2021] [21:05:07]"],
)  # fmt: skip
def test_dates_in_lines(load, stamp):
    assert load(log(stamp)).times == ["2021-03-25 21:05:07"]


@pytest.mark.parametrize(("stamp", "clock"), [("[21:05]", 1265), ("12:05 am", 5), ("12:05pm", 725), ("[21.05]", 1265)])
def test_a_time_of_day_alone_is_a_clock(load, stamp, clock):
    [message] = load(log(stamp)).messages
    assert (message.time, message.clock) == (None, clock)


@pytest.mark.parametrize(
    "name",
    ["2021-03-05.log", "#chat_20210305.log", "2021/03/05/#chat.txt", "chat.log.05Mar2021", "2021-03-05/#chat.log",
     "2021/#chat.03-05.log", "#win2000.05.03.2021.log"],
)  # fmt: skip
def test_dates_in_names_roll_over_midnight(load, name):
    assert load(log("23:59", "00:01"), name).times == ["2021-03-05 23:59:00", "2021-03-06 00:01:00"]


def test_headers_give_the_day(load):
    text = log("--- Log opened Fri Jan 01 23:59:35 2027", "23:59", "--- Day changed Sun Jan 03 2027", "00:00")
    assert load(text).times == ["2027-01-01 23:59:00", "2027-01-03 00:00:00"]


def test_the_year_rolls_over(load):
    text = log("**** BEGIN LOGGING AT Thu Dec 31 23:00:00 2020", "Dec 31 23:59:00", "Jan 01 00:01:00")
    assert load(text).times == ["2020-12-31 23:59:00", "2021-01-01 00:01:00"]


@pytest.mark.parametrize("stamps", [("02:59", "02:00"), ("12:59", "01:00")])
def test_a_clock_that_steps_back_is_no_new_day(load, stamps):
    assert load(log(*stamps), "2021-10-31.log").times[1].startswith("2021-10-31")


@pytest.mark.parametrize("form", ["[{}]", "2021-03-05 {}", "[2021-03-05T{}.417+01:00]", "[05/Mar/2021:{}]"])
def test_lines_within_an_hour(load, form):
    clocks = ["20:00:00", "20:00:05", "20:59:59", "20:07:07", "21:07:08"]
    assert load(log(*map(form.format, clocks)), "2021-03-05.log").times == [f"2021-03-05 {clock}" for clock in clocks]


def test_a_header_in_another_language(load):
    assert load(log("--- Day changed mar dic 07 2021", "12:00")).times == ["2021-12-07 12:00:00"]


def test_dots_put_the_day_first_unless_told(load):
    assert load(log("01.02.2024 12:00")).times == ["2024-02-01 12:00:00"]
    assert load(log("01.02.2024 12:00"), date_order="mdy").times == ["2024-01-02 12:00:00"]


def test_an_ambiguous_date_is_refused(load):
    with pytest.raises(LogError, match=r"01/02/2024 could be 2024-01-02 or 2024-02-01.*--date-order"):
        load(log("[01/02/2024 12:00]"))


def test_what_settles_the_order(load):
    text = log("[01/02/2024 12:00]")
    first = ["2024-02-01 12:00:00"]
    assert load(text, date_order="dmy").times == first
    assert load(text + log("[13/02/2024 12:00]")).times[:1] == first
    assert load(text + log("[02/02/2024 12:00]")).times[:1] == first
    assert load(log("[24/02/01 12:00]", "[24/02/02 12:00]")).times[:1] == first
    assert load(text, "2024-02-01.log").times == first
    assert load(log("Session Start: Thu Feb 01 11:00:00 2024") + text).times == first


def test_a_date_against_the_given_order_is_refused(load):
    with pytest.raises(LogError, match=r"25/03/2021.*--date-order"):
        load(log("[25/03/2021 12:00]"), date_order="mdy")


@pytest.mark.parametrize(
    ("stamp", "clock"),
    [("2024/1/15 下午3:04 -", "15:04"), ("2024/1/15 上午9:05 -", "09:05"), ("2024/1/15 凌晨12:30 -", "00:30"),
     ("2024/1/15 中午12:30 -", "12:30"), ("15/1/2024 晚上11:04 -", "23:04"), ("[2024/1/15 下午3:04:00]", "15:04"),
     ("2024/01/15 午後3:04 -", "15:04"), ("2024. 1. 15. 오후 3:04 -", "15:04"), ("15.01.2024 ÖS 3:04 -", "15:04"),
     ("15/1/2024، 3:04 م -", "15:04"), ("15/1/24, 3:04 μ.μ. -", "15:04"), ("15.01.24, 3:04 nachm. -", "15:04"),
     ("15.1.2024 klo 15.04 -", "15:04"), ("15. 1. 2024 15:04 -", "15:04")],
)  # fmt: skip
def test_whatsapp_clocks_in_other_languages(load, stamp, clock):
    result = load(f"{stamp} 小林: 今天谁买面包\n{stamp} 阿美: 我去买\n")
    assert result.said == [("小林", "今天谁买面包", False), ("阿美", "我去买", False)]
    assert result.times == [f"2024-01-15 {clock}:00"] * 2
