import pytest

from quoting.catalogue.lists import tariff_file
from quoting.workshop.errors import Refused
from tests.support.workbooks import xlsx


def rates(*rows, header="Code NC8;Libellé;Taux d'octroi de mer;OMER 2026;OMI"):
    return tariff_file.read("\n".join([header, "7315;Chaînes;1;1;0", *rows]).encode(), "t").rates


@pytest.mark.parametrize("code", ["7315 11 10 (EX)", "7315 11 10 EX1", "EX", "", "73151110"])
def test_an_exception_however_it_is_written_refuses_its_code(code):
    assert rates("7315 11 10;Chaînes;4;2,5;0")["73151110"] == {"OM": 4, "OMR": 2.5}
    assert rates("7315 11 10;Chaînes;4;2,5;0", f"{code};Autres;15;2,5;0")["73151110"] is None


@pytest.mark.parametrize("row", ["7315 11 10*;Chaînes;4;2,5;0", "7315 11 10;Chaînes;;;"])
def test_an_unclear_row_does_not_fall_back_on_a_shorter_code(row):
    assert rates(row)["73151110"] is None


def test_a_tariff_that_lacks_one_of_its_two_rates_is_refused():
    with pytest.raises(Refused, match="OME, OMER"):
        rates(header="Code;Libellé;Taux;OMER;OMI")


@pytest.mark.parametrize("row", ["73151110;EX Chaînes de vélo;4;2,5;0", "73151110;C;0,04;2,5;0"])
def test_an_exception_in_the_label_or_a_fraction_among_percentages_refuses_its_code(row):
    assert rates(row)["73151110"] is None


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("Code;Libellé;Octroi de mer;OMR;\n;;Interne;Interne;Externe", "", "OME, OMER"),
        ("Code;Libellé;Total octroi de mer;dont OMR;OMI", "", "OME, OMER"),
        ("Code;Libellé;OME;OMER;Note", "Code;Libellé;OMI;OMIR;Note", "Row 3 starts a table"),
    ],
)
def test_internal_or_total_rates_are_not_taken_for_those_of_imports(header, row, cause):
    with pytest.raises(Refused, match=cause):
        rates(row, header=header)


def test_a_tariff_on_several_sheets_is_refused():
    header = ["Code", "OME", "OMER"]
    content = xlsx(Début=[header, ["8714", 4, 2.5]], Suite=[header, ["87149490", 15, 2.5]])
    with pytest.raises(Refused, match="Début, Suite"):
        tariff_file.read(content, "t")
