#pragma once

#include "analysis/machine_fit.h"
#include "analysis/recommended_models.h"
#include "chat/notice.h"
#include "library/downloads.h"
#include "library/local_shelf.h"

#include <memory>
#include <optional>

namespace lamella {

class ModelOpener;

/// A model that is on this computer, or could be.
struct LibraryEntry {
    /// With no path until it has been downloaded.
    LocalModel model;
    const RecommendedModel* recommendation = nullptr;

    QString name() const { return QString::fromStdString(model.name); }
    bool isLocal() const { return !model.path.empty(); }
};

/// An entry's card, or why it has none.
struct CardReading {
    std::shared_ptr<const ModelCard> card;
    std::optional<MachineFit> fit;
    QString error;
};

enum class Shelf : std::uint8_t { Recommended, Local };
/// The one thing that an entry's button does. The open model has `None`.
enum class EntryAction : std::uint8_t { Download, Cancel, Resume, Retry, Open, None };

/// The models that can be opened or downloaded, with no widget in it. No call waits for a disk or a server.
class Library : public QObject {
    Q_OBJECT

public:
    Library(ModelOpener& opener, LocalShelf& local, QObject* parent = nullptr);

    /// Nothing is searched for until this is first called.
    void refresh();
    const LocalShelf& local() const { return local_; }

    /// After the unfinished downloads that are not on that shelf.
    std::vector<LibraryEntry> entries(Shelf shelf) const;
    /// Those of both shelves that have every word of `text`; then `text` itself, if it is another Hub id.
    std::vector<LibraryEntry> search(const QString& text) const;
    LibraryEntry entryOf(const RecommendedModel& recommendation) const;

    /// Null but for an unfinished download.
    const Download* downloadOf(const LibraryEntry& entry) const;
    /// Null but for a recommended model, once the devices are known.
    const MachineFit* fitOf(const LibraryEntry& entry) const;
    EntryAction actionOf(const LibraryEntry& entry) const;
    void act(const LibraryEntry& entry);
    void discard(const LibraryEntry& entry);

    /// Only the latest call is answered.
    void readCard(const LibraryEntry& entry, const std::function<void(const CardReading&)>& take);

signals:
    void entriesChanged();
    /// What one of `downloadOf`, `fitOf` and `actionOf` gives.
    void statesChanged();
    /// The devices or the options are other than they were when earlier fits were worked out.
    void machineChanged();
    void noticed(const lamella::Notice& notice);

private:
    std::vector<LibraryEntry> withDownloads(std::vector<LibraryEntry> entries) const;
    void planRecommended();
    void announce(const QString& hubId);

    ModelOpener& opener_;
    LocalShelf& local_;
    bool isInUse_ = false;
    std::map<const RecommendedModel*, MachineFit> fits_;
    Errands errands_{2};
};

} // namespace lamella
