#pragma once

#include "block/block_page.h"
#include "shell/selection.h"
#include "widgets/canvas.h"

namespace lamella::test {

/// A model that has read a prompt and written greedily after it.
struct BlockChat {
    /// With no prompt, the model's first suggestion.
    explicit BlockChat(const std::string& name, const std::string& prompt = {}, std::uint32_t written = 2);
    BlockChat(std::shared_ptr<const Model> opened, const SessionOptions& options,
              const std::string& prompt = {}, std::uint32_t written = 2);

    std::shared_ptr<Inspection> inspect(std::uint32_t position);
    std::uint32_t lastOfPrompt() const { return promptLength - 1; }

    std::shared_ptr<const Model> model;
    Session session;
    Sequence sequence;
    Tokens tokens;
    std::uint32_t promptLength = 0;
};

/// The page in the room that a 1280x800 window leaves it, with a cache that answers when the rig settles.
struct BlockRig {
    explicit BlockRig(BlockChat& chat, QSize size = {930, 700});

    void open(const std::shared_ptr<const Inspection>& inspection);
    /// Until all that is on show has been worked out. With `answersJobs` off, it only draws.
    void settle();
    void press(Qt::Key key);
    Canvas& view(const QString& name) const;
    QStringList shown(const QString& name = "blockDetail") const;
    /// The first caption that is `text`.
    QRectF placeOf(const QString& text, const QString& name = "blockDetail") const;
    /// The first caption that starts so, or else an empty string.
    QString captionFrom(const QString& start) const;
    void click(const QString& name, QPointF point);
    /// On the first caption that starts so.
    void clickText(const QString& start);
    void zoom(QPointF point, int notches);
    /// Shows a step, and calls `look` on each of its views and cards.
    void visit(Step step, const std::function<void()>& look);
    /// `clippedIn` all of its views.
    QStringList clipped() const;

    BlockChat& chat;
    std::vector<CacheJob> jobs;
    bool answersJobs = true;
    Selection selection;
    BlockPage page{selection};
};

/// The captions that are cut short, lie outside their view, or run into another.
QStringList clippedIn(Canvas& view);

/// Seeded weights of `type` (F32 or Q8_0) in any shape, with the sample's tokenizer and template. With
/// `paired`, Q and K are stored in GGUF's order.
std::shared_ptr<const Model> seededModel(const Model& sample, const ModelSpec& spec, DType type,
                                         bool paired = false);

/// Seeded values at position 32,767, with weights of zero, in the shape of Llama 3.1 405B or 8B.
enum class LargeShape : std::uint8_t { Llama405B, Llama8B };
std::shared_ptr<Inspection> largeInspection(const Model& sample, LargeShape shape);

/// Every step that the model has, in order.
std::vector<Step> stepsOf(const ModelSpec& spec);

} // namespace lamella::test
