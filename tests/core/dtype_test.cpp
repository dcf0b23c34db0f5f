#include "base/dtype.h"
#include "base/float_bits.h"
#include "support/suite.h"

#include <QFloat16>

#include <array>
#include <cmath>

using namespace lamella;

class DTypeTest : public QObject {
    Q_OBJECT

private slots:
    void namesParseInAnyCase() {
        QVERIFY(parseDType("BF16") == DType::BF16);
        QVERIFY(parseDType("q8_0") == DType::Q8_0);
        QVERIFY(!parseDType("f1"));
    }

    void blocksAreWhole() {
        QCOMPARE(bytesOf(DType::Q8_0, 32), 34U);
        QCOMPARE(bytesOf(DType::Q8_0, 33), 68U);
        QCOMPARE(bytesOf(DType::BF16, 3), 6U);
    }

    void roundingToHalfTakesTheNearestAndTiesToEven() {
        const auto valueOf = [](std::uint16_t bits) {
            float value = 0;
            decode(DType::F16, std::as_bytes(std::span(&bits, 1)), {&value, 1});
            return value;
        };
        for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
            const float middle = (valueOf(bits) + (bits == 0x7bff ? 65536 : valueOf(bits + 1))) / 2;
            QCOMPARE(toHalfBits(-valueOf(bits)), bits | 0x8000);
            QCOMPARE(toHalfBits(std::nextafter(middle, 0.0F)), bits);
            QCOMPARE(toHalfBits(middle), bits + bits % 2);
            QCOMPARE(toHalfBits(std::nextafter(middle, INFINITY)), bits + 1);
        }
        QCOMPARE(toHalfBits(1e30F), 0x7c00);
        QVERIFY(std::isnan(valueOf(toHalfBits(NAN))));
    }

    void everyHalfDecodesAsQtDoes() {
        for (std::uint32_t bits = 0; bits <= 0xffff; ++bits) {
            const std::array stored{static_cast<std::uint16_t>(bits)};
            std::array<float, 1> ours{};
            decode(DType::F16, std::as_bytes(std::span(stored)), ours);
            float theirs = 0;
            qFloatFromFloat16(&theirs, reinterpret_cast<const qfloat16*>(stored.data()), 1);
            QVERIFY(ours[0] == theirs || (std::isnan(ours[0]) && std::isnan(theirs)));
        }
    }
};

LAMELLA_SUITE(DTypeTest);
#include "dtype_test.moc"
