"""Writes files/ with other programs' writers. Needs astropy, openpyxl, pandas and xlsxwriter."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import xlsxwriter
from astropy.io import fits
from astropy.io.votable import from_table
from astropy.table import MaskedColumn, Table

HERE = Path(__file__).parent
FILES = HERE / "files"
X, Y, YERR = np.loadtxt(HERE / "../../examples/line/line_outlier.dat", unpack=True)


def write_everywhere(table, stem):
    table.write(FILES / f"{stem}.ecsv", overwrite=True)
    table.write(FILES / f"{stem}.fits", overwrite=True)
    for form in ("tabledata", "binary", "binary2"):
        document = from_table(table)
        for field in document.get_first_table().fields:
            if field.datatype == "short" and form == "binary":
                field.values.null = -99
        document.to_xml(str(FILES / f"{stem}_{form}.vot"), tabledata_format=form)


def line():
    table = Table({"x": X, "y": Y, "yerr": YERR}, units={"x": "s", "y": "mJy", "yerr": "mJy"})
    write_everywhere(table, "line")
    table.write(FILES / "line.tbl", format="ipac", overwrite=True)
    table.write(FILES / "line.rdb", overwrite=True)
    exact = dict.fromkeys(table.colnames, "22.17f")
    table.write(FILES / "line_mrt.txt", format="mrt", formats=exact, overwrite=True)
    columns = [fits.Column(name, "D25.17", array=table[name]) for name in table.colnames]
    fits.TableHDU.from_columns(columns).writeto(FILES / "line_ascii.fits", overwrite=True)
    table.to_pandas().to_excel(FILES / "line.xlsx", engine="xlsxwriter")


def kinds():
    mask = [False, True, False]
    table = Table(
        {
            "id": [5937083312263887616, 5937083312263887617, -5937083312263887618],
            "count": MaskedColumn([-3, 7, 12], mask=mask, dtype="int16", fill_value=-99),
            "flux": MaskedColumn([0.5, 9, -2.25], mask=mask, dtype="float32", unit="mJy"),
            "good": [True, False, True],
            "name": ["NGC 1", "a,b", "=1+1"],
        }
    )
    write_everywhere(table, "kinds")
    table.write(FILES / "kinds_masks.ecsv", serialize_method="data_mask", overwrite=True)


def several_hdus():
    vectors = [
        fits.Column("level", "I", bzero=32768, array=np.array([1, 65535], dtype="uint16")),
        fits.Column("aperture", "2E", array=[[1, 2], [3, np.inf]]),
        fits.Column("flag", "1X", array=[[False], [True]]),
        fits.Column("scaled", "I", null=-7, array=[-7, 3]),
        fits.Column("trace", "PJ()", array=[[1], [2, 3]]),
    ]
    spectrum = [
        fits.Column("wave", "100D", unit="nm", array=[np.arange(100.0)]),
        fits.Column("exposure", "D", array=[30.0]),
    ]
    hdus = [
        fits.PrimaryHDU(),
        fits.ImageHDU(np.zeros((2, 2))),
        fits.BinTableHDU.from_columns(vectors, name="PHOT"),
        fits.BinTableHDU.from_columns(spectrum, name="SPECTRUM"),
    ]
    hdus[2].header["TSCAL4"] = 0.5
    fits.HDUList(hdus).writeto(FILES / "several.fits", overwrite=True)


def workbooks():
    for name, options in (("book.xlsx", {}), ("book_1904.xlsx", {"date_1904": True})):
        book = xlsxwriter.Workbook(FILES / name, options)
        book.add_worksheet("About").write("A1", "Readings from the roof")
        sheet = book.add_worksheet("Readings")
        sheet.write("B2", "Roof, north side")
        sheet.write_row("B4", ["when", "clock", "T (°C)", "ok", "site"])
        date = book.add_format({"num_format": "dd/mm/yyyy hh:mm"})
        clock = book.add_format({"num_format": "hh:mm"})
        for i, value in enumerate((1.234, 2.5, -3)):
            sheet.write_datetime(4 + i, 1, datetime.datetime(2020, 3, 4 + i, 6), date)
            sheet.write_datetime(4 + i, 2, datetime.time(12 + i, 30), clock)
            sheet.write_number(4 + i, 3, value, book.add_format({"num_format": '0.0" days"'}))
            sheet.write_boolean(4 + i, 4, i != 1)
        sheet.write_rich_string("F5", "a, ", book.add_format({"bold": True}), '"b"')
        sheet.write_row("B9", ["Mean", None, 0.24])
        book.close()
    uncalculated = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [2, "=B2*2"], [3, 6]):
        uncalculated.active.append(row)
    uncalculated.save(FILES / "uncalculated.xlsx")


for write in (line, kinds, several_hdus, workbooks):
    write()
