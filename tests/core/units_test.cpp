#include "base/units.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class UnitsTest : public QObject {
    Q_OBJECT

private slots:
    void figuresReadWell() {
        QCOMPARE(formatBytes(0), "0 B");
        QCOMPARE(formatBytes(1000), "1000 B");
        QCOMPARE(formatBytes(23'040), "22.5 KiB");
        QCOMPARE(formatBytes(269'030'016), "256.6 MiB");
        QCOMPARE(formatBytes(16'060'522'496), "14.96 GiB");
        QCOMPARE(formatBytes(100 * gibibyte), "100 GiB");
        QCOMPARE(formatBytes(UINT64_MAX), "16 EiB");
        QCOMPARE(formatCount(1'002'003), "1,002,003");
        QCOMPARE(formatShortCount(0), "0");
        QCOMPARE(formatShortCount(1000), "1,000");
        QCOMPARE(formatShortCount(131'072), "128K");
        QCOMPARE(formatShortCount(mebibyte), "1M");
    }

    void onlyCertaintyIsZeroOrAHundredPercent() {
        QCOMPARE(formatPercent(0), "0%");
        QCOMPARE(formatPercent(1e-9), "<0.1%");
        QCOMPARE(formatPercent(0.034), "3.4%");
        QCOMPARE(formatPercent(0.4), "40%");
        QCOMPARE(formatPercent(0.9999), ">99%");
        QCOMPARE(formatPercent(1), "100%");
    }

    void gigabytesAreNotGibibytes() {
        QCOMPARE(parseBytes("24GiB").value_or(0), 24 * gibibyte);
        QCOMPARE(parseBytes(" 24 gb ").value_or(0), 24'000'000'000U);
        QCOMPARE(parseBytes("1.5 TiB").value_or(0), 1536 * gibibyte);
        QCOMPARE(parseBytes("0.1GB").value_or(0), 100'000'000U);
        QCOMPARE(parseBytes("1,024").value_or(0), kibibyte);
        for (const char* text :
             {"", "GiB", "24G", "-1GiB", "1,5 GiB", "1.2.3 GB", "1e3", "16 EiB", "24 GiB x"}) {
            QVERIFY2(!parseBytes(text), text);
        }
    }

    void countsAreWhole() {
        QCOMPARE(parseCount("128k").value_or(0), 131'072U);
        QCOMPARE(parseCount("1.5K").value_or(0), 1536U);
        for (const char* text :
             {"", "k", "-1", "0.3k", "131.072", "1.000", "13,10", "0x10", "18446744073709551616"}) {
            QVERIFY2(!parseCount(text), text);
        }
    }

    void whatIsShownCanBeTypedBack() {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 2000; ++trial) {
            const std::uint64_t value = (random() >> (1 + trial % 63)) & ~(trial % 2 * (kibibyte - 1));
            QCOMPARE(parseCount(formatCount(value)), std::optional(value));
            QCOMPARE(parseCount(formatShortCount(value)), std::optional(value));
            const std::uint64_t rounded = parseBytes(formatBytes(value)).value_or(UINT64_MAX);
            QVERIFY(std::max(rounded, value) - std::min(rounded, value) <= value / 200 + 1);
        }
    }
};

LAMELLA_SUITE(UnitsTest);
#include "units_test.moc"
