#include "block/step_parts.h"
#include "block/steps.h"

#include "widgets/figures.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr std::array projectionTaps{Tap::Query, Tap::Key, Tap::Value};

void drawProjectionMaps(Sketch& sketch, QRectF area, BlockState& state) {
    const std::array titles{QObject::tr("Queries"), QObject::tr("Keys"), QObject::tr("Values")};
    area.adjust(60, 0, 12, 0);
    for (std::uint32_t which = 0; which < 3; ++which) {
        const Tap tap = projectionTaps[which];
        QRectF column = cellAcross(area, 3, which).adjusted(0, 0, -12, 0);
        takeHeading(sketch, column, titles[which],
                    QString("%1×%2").arg(state.at(tap).rows).arg(state.at(tap).columns), tapColor(tap));
        const HeatLayout layout = drawHeatMap(sketch, column, headMapOf(state, tap));
        if (tap == Tap::Query) {
            drawRowNumbers(sketch, layout, theme().query, state.head());
            drawKvHeadNames(sketch, layout, state);
        }
    }
}

/// As many lines of a row's bytes as fit. Hovering gives the value that they stand for.
void drawStoredBytes(Sketch& sketch, QRectF area, Tap tap, DType type, std::span<const std::byte> bytes,
                     const std::vector<float>& values) {
    constexpr double lineHeight = 14;
    const QFont font = figureFont(10);
    sketch.text({takeLeft(area, 22).topLeft(), QSizeF(22, lineHeight)}, symbolText(tap), tapColor(tap),
                figureFont(11));
    const bool isFloat = !isQuantised(type);
    const auto hex = QByteArray::fromRawData(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    const qsizetype wordBytes = isFloat ? formatOf(type).blockBytes : 1;
    const double pitch = textWidth(QString(2 * wordBytes + 1, '0'), font);
    const auto across = static_cast<qsizetype>(area.width() / pitch);
    const qsizetype words = hex.size() / wordBytes;
    const qsizetype room = across * std::max<qsizetype>(area.height() / lineHeight, 1);
    const qsizetype shown = words <= room ? words : room - 1;
    for (qsizetype first = 0; first < shown; first += across) {
        QStringList line;
        for (qsizetype word = first; word < std::min(first + across, shown); ++word) {
            line << hex.mid(word * wordBytes, wordBytes).toHex();
        }
        const QRectF box = takeTop(area, lineHeight);
        const double width = sketch.text(
            box, line.join(' ') + (first + across > shown && shown < words ? " …" : ""), theme().text, font);
        if (isFloat) {
            const QRectF cells(
                box.topLeft(),
                QSizeF(std::min(width + 4, textWidth(line.join(' ') + ' ', font)), lineHeight));
            sketch.spot(cells, [=](QPointF point) {
                const std::uint32_t word = cellAtX(cells, line.size(), point.x());
                return Hint{cellAcross(cells, line.size(), word).translated(-3, 0),
                            QObject::tr("Cached %1[%2] = %3\nLow byte first")
                                .arg(symbolText(tap))
                                .arg(first + word)
                                .arg(preciseText(values[first + word], 5))};
            });
        }
    }
}

QString drawCacheRow(Sketch& sketch, QRectF area, BlockState& state) {
    const auto row = state.workings().fromCache(
        Workings::Topic::CacheRow, {state.layer(), state.kvHead()}, state.trace().position + 1,
        [layer = state.layer(), kvHead = state.kvHead()](const Inspection& at, Session& session,
                                                         const Sequence& sequence, const Progress&) {
            return std::pair(session.cache().type,
                             session.cacheRow(sequence, layer, kvHead, at.trace.position));
        });
    if (!row) {
        drawWaiting(sketch, area, state, Workings::Topic::CacheRow, QObject::tr("Reading the cache…"));
        return {};
    }
    const auto& [type, stored] = *row;
    const QRectF key = takeTop(area, area.height() / 2 - 3, 6);
    drawStoredBytes(sketch, key, Tap::RotatedKey, type, stored.storedKey, stored.key);
    drawStoredBytes(sketch, area, Tap::Value, type, stored.storedValue, stored.value);
    return QObject::tr("KV head %1: 2 × %2").arg(state.kvHead()).arg(bytesText(stored.storedKey.size()));
}

void takeCacheFigures(Sketch& sketch, QRectF& area, const CacheShape& cache, std::uint32_t heads) {
    const auto bytes = [](const CacheShape& shape) { return bytesText(shape.bytesPerToken()); };
    CacheShape layer = cache;
    layer.layers = 1;
    CacheShape unshared = cache;
    unshared.kvHeads = heads;
    const std::string_view type = nameOf(cache.type);
    takeFigures(sketch, area,
                {{bytes(layer), QObject::tr("cached: 2×%1×%2 in %3")
                                    .arg(cache.kvHeads)
                                    .arg(cache.headDim)
                                    .arg(QString::fromUtf8(type))},
                 {bytes(cache), QObject::tr("a token, over %1 layers").arg(cache.layers)},
                 {bytes(unshared), QObject::tr("if no heads shared K and V")}});
}

} // namespace

StepPage projectionsStep(BlockState& state) {
    const TraceCell cell = state.cursor().cell();
    QStringList formulas;
    for (const Tap tap : projectionTaps) {
        formulas << inked(symbolText(tap), tapColor(tap)) +
                        QString(state.spec().qkvBias ? " = W<sub>%1</sub> x + b<sub>%1</sub>"
                                                     : " = W<sub>%1</sub> x")
                            .arg(symbolText(tap).toUpper());
    }
    return {QObject::tr("Queries, keys and values"),
            QObject::tr("Three matrices turn x into what each head asks for, what this token answers to, and "
                        "what it hands "
                        "over. Keys and values go into the cache; queries are used once."),
            formulas.join("        "),
            QObject::tr("%1 = (row %2 of W) · x%3 = %4")
                .arg(cellText(cell), QString::number(cell.row * state.spec().headDim + cell.column),
                     state.spec().qkvBias ? " + b" : "", figureText(state.rowAt(cell.at.tap)[cell.column])),
            [&state](Sketch& sketch, QRectF area) {
                if (state.cache()) {
                    QRectF figures = takeBottom(area, 46, 10);
                    takeCacheFigures(sketch, figures, *state.cache(), state.spec().heads);
                }
                drawProjectionMaps(sketch, area, state);
            },
            {{QObject::tr("Cache row %1").arg(state.trace().position),
              [&state](Sketch& sketch, QRectF area) { return drawCacheRow(sketch, area, state); }}}};
}

} // namespace lamella
