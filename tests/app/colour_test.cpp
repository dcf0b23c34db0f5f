#include "support/suite.h"

#include "chat/token_tint.h"
#include "why/edits/edit_look.h"
#include "widgets/vector_strip.h"

#include <array>
#include <cmath>

using namespace lamella;

class ColourTest : public QObject {
    Q_OBJECT

    using Triple = std::array<double, 3>;
    using Mixing = std::array<Triple, 3>;

    /// Normal sight, and Machado, Oliveira and Fernandes's (2009) protanopia, deuteranopia and tritanopia.
    static constexpr std::array<Mixing, 4> sights{{
        {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
        {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
        {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
        {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}},
    }};
    /// In Oklab, where black to white is 1.
    static constexpr double leastApart = 0.08;

    static Triple mixed(const Mixing& mixing, Triple values, double (*each)(double)) {
        std::ranges::transform(values, values.begin(), each);
        Triple result{};
        for (std::size_t row = 0; row < 3; ++row) {
            result[row] =
                mixing[row][0] * values[0] + mixing[row][1] * values[1] + mixing[row][2] * values[2];
        }
        return result;
    }

    /// In Oklab.
    static Triple seen(const QColor& color, const Mixing& sight) {
        constexpr Mixing cones{{{0.4122214708, 0.5363325363, 0.0514459929},
                                {0.2119034982, 0.6806995451, 0.1073969566},
                                {0.0883024619, 0.2817188376, 0.6299787005}}};
        constexpr Mixing opponents{{{0.2104542553, 0.7936177850, -0.0040720468},
                                    {1.9779984951, -2.4285922050, 0.4505937099},
                                    {0.0259040371, 0.7827717662, -0.8086757660}}};
        const Triple light = mixed(sight, {color.redF(), color.greenF(), color.blueF()}, [](double value) {
            return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        });
        return mixed(opponents, mixed(cones, light, [](double value) { return std::clamp(value, 0.0, 1.0); }),
                     [](double value) { return std::cbrt(value); });
    }

    static double distance(const QColor& first, const QColor& second, const Mixing& sight) {
        const Triple a = seen(first, sight);
        const Triple b = seen(second, sight);
        return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    }

    static double worstDistance(const QColor& first, const QColor& second) {
        double worst = 1;
        for (const Mixing& sight : sights) {
            worst = std::min(worst, distance(first, second, sight));
        }
        return worst;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("isDark");
        QTest::newRow("dark") << true;
        QTest::newRow("light") << false;
    }

    void init() {
        QFETCH_GLOBAL(bool, isDark);
        applyTheme(isDark);
    }

    void cleanup() { applyTheme(true); }

    void theSimulationConfusesRedWithGreen() {
        const QColor red(0xc0, 0x60, 0x40);
        const QColor green(0x60, 0x90, 0x40);
        QVERIFY(distance(red, green, sights[0]) > 2 * leastApart);
        QVERIFY(distance(red, green, sights[2]) < leastApart / 2);
    }

    void coloursThatMeetInAViewStayApart() {
        const Theme& t = theme();
        const QList<std::pair<const char*, QList<QColor>>> views{
            {"the block", {t.query, t.key, t.value, t.feedForward, t.accent}},
            {"memory, flow and pushes", {t.neutral, t.feedForward, t.value, t.accent}},
            {"edits", {editColor(), t.neutral, t.accent, t.value}},
            {"edited cells", {editColor(), t.negative, t.positive, t.card}},
            {"half the scale", {QColor(signedShade(-1, 2)), t.card, QColor(signedShade(1, 2))}},
            {"attention", {QColor(weightShade(0)), QColor(weightShade(0.25F)), QColor(weightShade(1))}},
            {"doubt", {t.card, tintColor(TintKind::Entropy)}},
        };
        for (const auto& [view, colors] : views) {
            for (qsizetype first = 0; first < colors.size(); ++first) {
                for (const QColor& second : colors.first(first)) {
                    const double apart = worstDistance(colors[first], second);
                    QVERIFY2(apart >= leastApart,
                             qPrintable(QString("%1: %2 and %3 are %4 apart")
                                            .arg(view, colors[first].name(), second.name())
                                            .arg(apart)));
                }
            }
        }
    }

    void everyScaleReadsByLightnessAlone() {
        const QList<QColor (*)(float)> scales{
            [](float share) { return QColor(signedShade(share, 1)); },
            [](float share) { return QColor(signedShade(-share, 1)); },
            [](float share) { return QColor(weightShade(share)); },
            [](float share) { return blend(theme().card, tintColor(TintKind::Entropy), share); }};
        for (const Mixing& sight : sights) {
            for (const auto scale : scales) {
                for (int step = 0; step < 8; ++step) {
                    const double rise =
                        seen(scale((step + 1) / 8.0F), sight)[0] - seen(scale(step / 8.0F), sight)[0];
                    QVERIFY(theme().dark ? rise > 0 : rise < 0);
                }
            }
        }
    }
};

LAMELLA_SUITE(ColourTest);
#include "colour_test.moc"
