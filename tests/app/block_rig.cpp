#include "block_rig.h"

#include "hub/hub.h"

#include <QFloat16>
#include <QTest>
#include <QThreadPool>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <list>
#include <random>
#include <utility>

namespace lamella::test {

BlockChat::BlockChat(const std::string& name, const std::string& prompt, std::uint32_t written)
    : BlockChat(Model::open(locateModel(name)), {}, prompt, written) {}

BlockChat::BlockChat(std::shared_ptr<const Model> opened, const SessionOptions& options,
                     const std::string& prompt, std::uint32_t written)
    : model(std::move(opened)), session(model, options) {
    const std::vector<Message> messages{{"user", prompt.empty() ? model->suggestedPrompts.at(0) : prompt}};
    tokens = model->chatPrompt(messages).ids;
    promptLength = static_cast<std::uint32_t>(tokens.size());
    for (std::uint32_t count = 0; count < written; ++count) {
        tokens.push_back(likeliest(session.predict(sequence, tokens), 1).front().id);
    }
}

std::shared_ptr<Inspection> BlockChat::inspect(std::uint32_t position) {
    return std::make_shared<Inspection>(Inspection{.model = model,
                                                   .tokens = tokens,
                                                   .wroteNext = position >= lastOfPrompt(),
                                                   .trace = session.inspect(sequence, tokens, position)});
}

BlockRig::BlockRig(BlockChat& chat, QSize size) : chat(chat) {
    page.setCacheRunner([this](const CacheJob& job) { jobs.push_back(job); });
    page.setCache(chat.session.cache());
    page.resize(size);
    page.show();
    page.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&page));
    // The keys rest while a button has the focus.
    page.setFocus();
}

void BlockRig::open(const std::shared_ptr<const Inspection>& inspection) {
    const ModelSpec& spec = inspection->model->spec;
    selection.setLimits(static_cast<std::uint32_t>(inspection->tokens.size()), spec.layers, spec.heads,
                        spec.qkNorm);
    selection.setToken(inspection->trace.position);
    page.setInspection(inspection);
    settle();
}

void BlockRig::settle() {
    while (true) {
        QCoreApplication::processEvents();
        view("blockDiagram").captions();
        view("blockDetail").captions();
        if (!answersJobs || !page.isWorking()) {
            return;
        }
        for (const CacheJob& job : std::exchange(jobs, {})) {
            if (job.work) {
                job.done(job.runOn(chat.session, chat.sequence, {}), {});
            }
        }
        QThreadPool::globalInstance()->waitForDone();
    }
}

void BlockRig::press(Qt::Key key) {
    QTest::keyClick(&page, key);
    settle();
}

Canvas& BlockRig::view(const QString& name) const {
    return dynamic_cast<Canvas&>(*page.findChild<QWidget*>(name));
}

QStringList BlockRig::shown(const QString& name) const {
    view(name).captions();
    return view(name).accessibleDescription().split('\n');
}

QRectF BlockRig::placeOf(const QString& text, const QString& name) const {
    const auto& captions = view(name).captions();
    const auto found = std::ranges::find(captions, text, &Sketch::Caption::text);
    return found == captions.end() ? QRectF() : found->box;
}

QString BlockRig::captionFrom(const QString& start) const {
    const QStringList texts = shown();
    const auto found =
        std::ranges::find_if(texts, [&](const QString& text) { return text.startsWith(start); });
    return found == texts.end() ? QString() : *found;
}

void BlockRig::click(const QString& name, QPointF point) {
    QTest::mouseClick(&view(name), Qt::LeftButton, {}, point.toPoint());
    settle();
}

void BlockRig::clickText(const QString& start) {
    const auto& captions = view("blockDetail").captions();
    const auto found = std::ranges::find(captions, captionFrom(start), &Sketch::Caption::text);
    QVERIFY2(found != captions.end(), qPrintable(start + " is not among " + shown().join('|')));
    click("blockDetail", found->ink.center());
}

void BlockRig::zoom(QPointF point, int notches) {
    QWheelEvent wheel(point, point, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&view("blockDetail"), &wheel);
    settle();
}

void BlockRig::visit(Step step, const std::function<void()>& look) {
    // No step has more than three views or cards, and six presses go round two as well.
    selection.setStep(step);
    settle();
    for (int turn = 0; turn < 6; ++turn) {
        if (turn < 3) {
            look();
        }
        const QStringList before = shown();
        press(step == Step::Attention ? Qt::Key_M : Qt::Key_C);
        QVERIFY(shown() != before || (step != Step::Attention && step != Step::FeedForward));
    }
}

QStringList BlockRig::clipped() const {
    QStringList faults;
    for (const char* name : {"blockHeadline", "blockRail", "blockDiagram", "blockDetail"}) {
        for (const QString& fault : clippedIn(view(name))) {
            faults << shown().at(1) + ": " + fault;
        }
    }
    return faults;
}

QStringList clippedIn(Canvas& view) {
    QStringList faults;
    const std::vector<Sketch::Caption>& captions = view.captions();
    for (auto caption = captions.begin(); caption != captions.end(); ++caption) {
        if (caption->cut || !view.rect().contains(caption->ink.toRect())) {
            faults << "cut " + caption->text;
        }
        for (auto other = captions.begin(); other != caption; ++other) {
            if (other->ink.intersects(caption->ink.adjusted(0.5, 0, -0.5, 0))) {
                faults << caption->text + " over " + other->text;
            }
        }
    }
    return faults;
}

std::vector<Step> stepsOf(const ModelSpec& spec) {
    Selection selection;
    selection.setLimits(1, 1, 1, spec.qkNorm);
    selection.setStep(Step::Embedding);
    std::vector<Step> steps{selection.step()};
    while (selection.moveStep(1)) {
        steps.push_back(selection.step());
    }
    return steps;
}

std::shared_ptr<const Model> seededModel(const Model& sample, const ModelSpec& spec, DType type,
                                         bool paired) {
    const auto model = std::make_shared<Model>(sample);
    const auto files = std::make_shared<std::list<QByteArray>>();
    model->spec = spec;
    model->weights = weightsOf(spec, type);
    model->files = files;
    std::mt19937 random(3);
    for (Weight& weight : model->weights) {
        QByteArray& bytes = files->emplace_back();
        const auto append = [&](auto value) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        };
        const float step = (weight.isVector ? 1.5F : 3 / std::sqrt(static_cast<float>(weight.columns))) / 127;
        for (std::size_t index = 0; index < std::size_t{weight.rows} * weight.columns; ++index) {
            const auto level = static_cast<std::int8_t>(random());
            if (weight.type == DType::F32) {
                append(step * level);
                continue;
            }
            if (index % 32 == 0) {
                append(qfloat16(step));
            }
            append(level);
        }
        weight.stored = std::as_bytes(std::span(bytes.constData(), bytes.size()));
        if (paired && (weight.id.role == WeightRole::Query || weight.id.role == WeightRole::Key)) {
            weight.pairedHeadDim = spec.headDim;
        }
    }
    return model;
}

std::shared_ptr<Inspection> largeInspection(const Model& sample, LargeShape shape) {
    const bool isLargest = shape == LargeShape::Llama405B;
    constexpr std::uint32_t positions = 32768;
    const auto model = std::make_shared<Model>(sample);
    ModelSpec& spec = model->spec;
    spec = {.layers = isLargest ? 126U : 32U,
            .hidden = isLargest ? 16384U : 4096U,
            .ffn = isLargest ? 28672U : 14336U,
            .heads = isLargest ? 128U : 32U,
            .kvHeads = 8,
            .headDim = 128,
            .vocab = 128256,
            .trainedContext = positions,
            .ropeTheta = 500000};
    model->weights = weightsOf(spec, DType::BF16);
    // Pages that are only read stay shared, so this takes no memory.
    const std::shared_ptr<void> zeros(std::calloc(std::size_t{spec.hidden} * spec.vocab, 2), std::free);
    for (Weight& weight : model->weights) {
        weight.stored = {static_cast<const std::byte*>(zeros.get()), weight.bytes()};
    }
    model->files = zeros;

    const auto values = std::make_shared<std::vector<float>>(std::size_t{spec.heads + 1} * positions);
    std::mt19937 random(7);
    std::ranges::generate(*values, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
    const std::map<Axis, std::uint32_t> sizes{{Axis::None, 1},
                                              {Axis::Hidden, spec.hidden},
                                              {Axis::Heads, spec.heads},
                                              {Axis::KvHeads, spec.kvHeads},
                                              {Axis::HeadDim, spec.headDim},
                                              {Axis::Positions, positions},
                                              {Axis::Ffn, spec.ffn},
                                              {Axis::Vocab, spec.vocab}};
    Trace trace{.position = positions - 1, .storage = values};
    for (std::uint32_t tap = 0; tap <= static_cast<std::uint32_t>(Tap::Logits); ++tap) {
        const TapInfo& info = infoOf(static_cast<Tap>(tap));
        const std::uint32_t rows = sizes.at(info.rows);
        const std::uint32_t columns = sizes.at(info.columns);
        for (std::uint32_t layer = 0; layer < (info.inBlock ? spec.layers : 1); ++layer) {
            trace.taps[{static_cast<Tap>(tap), layer}] = {
                std::span(*values).subspan(std::size_t{layer} * 200 + tap, std::size_t{rows} * columns), rows,
                columns};
        }
    }
    return std::make_shared<Inspection>(
        Inspection{.model = model, .tokens = Tokens(positions), .trace = trace});
}

} // namespace lamella::test
