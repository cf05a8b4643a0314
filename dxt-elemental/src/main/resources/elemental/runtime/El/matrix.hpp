// Local and distributed matrices.
#ifndef DXTER_EL_MATRIX_HPP
#define DXTER_EL_MATRIX_HPP

#include <memory>

#include "layout.hpp"
#include "underway.hpp"
#include "workspace.hpp"

namespace El {

// A process's own entries, by columns.
template <typename T>
class Matrix {
 public:
  Int Height() const { return height_; }
  Int Width() const { return width_; }
  Int LDim() const { return ldim_; }
  T* Buffer(Int i = 0, Int j = 0) { return data_ + i + std::ptrdiff_t(j) * ldim_; }
  const T* LockedBuffer(Int i = 0, Int j = 0) const {
    return data_ + i + std::ptrdiff_t(j) * ldim_;
  }

  // The entries are undefined afterwards, unless the size stays.
  void Resize(Int height, Int width) {
    if (height == height_ && width == width_) return;
    Point(height, width, memory_.Reserve(std::size_t(std::max(height, 1)) * width),
          std::max(height, 1));
  }

  void Attach(Int height, Int width, T* data, Int ldim) {
    memory_.Release();
    Point(height, width, data, ldim);
  }

 private:
  void Point(Int height, Int width, T* data, Int ldim) {
    height_ = height;
    width_ = width;
    data_ = data;
    ldim_ = ldim;
  }

  Int height_ = 0, width_ = 0, ldim_ = 1;
  T* data_ = nullptr;
  detail::Buffer<T> memory_;
};

// A matrix in any distribution. As in Elemental, "Col" names concern the entries of a column, that
// is the row indices, and "Row" names the column indices.
template <typename T>
class ElementalMatrix {
 public:
  const El::Grid& Grid() const { return *grid_; }
  Int Height() const { return rows_.length; }
  Int Width() const { return cols_.length; }
  Dist ColDist() const { return rows_.dist; }
  Dist RowDist() const { return cols_.dist; }
  Int ColAlign() const { return rows_.align; }
  Int RowAlign() const { return cols_.align; }
  Int ColShift() const { return GlobalRow(0); }
  Int RowShift() const { return GlobalCol(0); }
  Int ColStride() const { return rows_.Stride(*grid_); }
  Int RowStride() const { return cols_.Stride(*grid_); }
  Int LocalHeight() const { return local_.Height(); }
  Int LocalWidth() const { return local_.Width(); }
  Int GlobalRow(Int i) const { return rows_.Mine(*grid_).Global(i); }
  Int GlobalCol(Int j) const { return cols_.Mine(*grid_).Global(j); }

  // Every process must call these, with the same global indices.
  T Get(Int i, Int j) const {
    RequireEntry(i, j);
    const detail::Group group(*grid_, UsesRow(rows_, cols_), UsesCol(rows_, cols_));
    int owner = 0;
    while (!Owns(group.members[owner], i, j)) owner++;
    const bool mine = group.members[owner] == grid_->Rank();
    T value = mine ? GetLocal(LocalRow(i), LocalCol(j)) : T(0);
    mpi::Broadcast(value, owner, group.comm);
    detail::CountSent<T>(!mine);
    return value;
  }
  void Set(Int i, Int j, T value) {
    RequireEntry(i, j);
    El::Matrix<T>& local = Matrix();
    if (Owns(grid_->Rank(), i, j)) *local.Buffer(LocalRow(i), LocalCol(j)) = value;
  }

  T GetLocal(Int i, Int j) const { return *local_.LockedBuffer(i, j); }
  void SetLocal(Int i, Int j, T value) { *Matrix().Buffer(i, j) = value; }
  const El::Matrix<T>& LockedMatrix() const { return local_; }
  El::Matrix<T>& Matrix() {
    detail::Require(!locked_, "a view of a const matrix cannot be written");
    trapezoidal_ = false;
    return local_;
  }

  void Resize(Int height, Int width) {
    detail::Require(height >= 0 && width >= 0, "a size cannot be negative");
    detail::Require(!viewing_ || (height == Height() && width == Width()),
                    "a view cannot be resized");
    rows_.length = height;
    cols_.length = width;
    trapezoidal_ = false;
    local_.Resize(rows_.Mine(*grid_).Below(height), cols_.Mine(*grid_).Below(width));
  }

  // Makes this a view of the caller's memory, which holds this process's entries by columns.
  void Attach(Int height, Int width, const El::Grid& grid, int colAlign, int rowAlign, T* buffer,
              Int ldim) {
    Attach({rows_.dist, height, colAlign, true}, {cols_.dist, width, rowAlign, true}, grid, buffer,
           ldim);
  }
  // The same with axes in any tiling, for the runtime's own use.
  void Attach(const detail::Axis& rows, const detail::Axis& cols, const El::Grid& grid, T* buffer,
              Int ldim) {
    for (const detail::Axis& axis : {rows, cols}) {
      detail::Require(axis.length >= 0, "a size cannot be negative");
      detail::Require(0 <= axis.align && axis.align < axis.Stride(grid),
                      "an alignment is out of range");
    }
    const Int m = rows.Mine(grid).Below(rows.length), n = cols.Mine(grid).Below(cols.length);
    detail::Require(ldim >= m, "the leading dimension is less than the local height");
    detail::Require(buffer || m == 0 || n == 0, "the buffer is null");
    grid_ = &grid;
    rows_ = rows;
    cols_ = cols;
    viewing_ = true;
    locked_ = trapezoidal_ = false;
    local_.Attach(m, n, buffer, std::max(ldim, 1));
  }
  void LockedAttach(Int height, Int width, const El::Grid& grid, int colAlign, int rowAlign,
                    const T* buffer, Int ldim) {
    Attach(height, width, grid, colAlign, rowAlign, const_cast<T*>(buffer), ldim);
    locked_ = true;
  }

  // A change of alignment empties the matrix.
  void AlignCols(Int align, bool constrain = true) { Align(rows_, align, rows_.tiles, constrain); }
  void AlignRows(Int align, bool constrain = true) { Align(cols_, align, cols_.tiles, constrain); }
  void AlignColsWith(const ElementalMatrix& other) { AlignWith(rows_, other); }
  void AlignRowsWith(const ElementalMatrix& other) { AlignWith(cols_, other); }
  void AlignWith(const ElementalMatrix& other) {
    AlignColsWith(other);
    AlignRowsWith(other);
  }

  bool Viewing() const { return viewing_; }

  // For the runtime's own use.
  const detail::Axis& Rows() const { return rows_; }
  const detail::Axis& Cols() const { return cols_; }
  // Where an axis is free, lays it as the source's of its family, which saves communication.
  void Follow(const detail::Axis& rows, const detail::Axis& cols) {
    for (auto [axis, model] : {std::pair(&rows_, &rows), std::pair(&cols_, &cols)}) {
      if (!axis->constrained && detail::Family(axis->dist) == detail::Family(model->dist))
        Align(*axis, model->align % axis->Stride(*grid_), model->tiles, false);
    }
  }
  // Takes another's entries without copying them, if the two are laid out alike.
  bool TakeEntries(ElementalMatrix& other) {
    const auto alike = [&](const detail::Axis& a, const detail::Axis& b) {
      return Covers(a, b, *grid_) && Covers(b, a, *grid_);
    };
    if (viewing_ || !alike(rows_, other.rows_) || !alike(cols_, other.cols_)) return false;
    std::swap(local_, other.local_);
    Resize(other.Height(), other.Width());
    other.Resize(0, 0);
    return true;
  }
  // Whether its zeros stand for no entry at all: MakeTrapezoidal has put them in, and since then
  // only FillDiagonal has written it.
  bool Trapezoidal() const { return trapezoidal_; }
  void SetTrapezoidal(bool trapezoidal) { trapezoidal_ = trapezoidal; }

 protected:
  ElementalMatrix(const El::Grid& grid, Dist u, Dist v) : grid_(&grid), rows_{u}, cols_{v} {}

  ElementalMatrix(const ElementalMatrix& parent, IR rows, IR cols, bool locked)
      : grid_(parent.grid_),
        rows_(parent.Cut(parent.rows_, rows)),
        cols_(parent.Cut(parent.cols_, cols)),
        viewing_(true),
        locked_(locked || parent.locked_) {
    const Int height = rows_.Mine(*grid_).Below(Height()),
              width = cols_.Mine(*grid_).Below(Width());
    const Int i = parent.LocalRow(rows.beg), j = parent.LocalCol(cols.beg);
    const T* corner =
        height > 0 && width > 0 ? parent.local_.LockedBuffer(i, j) : parent.local_.LockedBuffer();
    local_.Attach(height, width, const_cast<T*>(corner), parent.local_.LDim());
  }

  ElementalMatrix(ElementalMatrix&&) = default;

 private:
  void RequireEntry(Int i, Int j) const {
    detail::Require(0 <= i && i < Height() && 0 <= j && j < Width(), "an index is out of range");
  }
  Int LocalRow(Int i) const { return rows_.Mine(*grid_).Below(i); }
  Int LocalCol(Int j) const { return cols_.Mine(*grid_).Below(j); }
  bool Owns(int rank, Int i, Int j) const {
    return rows_.Of(*grid_, rank).Has(i) && cols_.Of(*grid_, rank).Has(j);
  }

  detail::Axis Cut(const detail::Axis& axis, IR range) const {
    const Int end = range.end == END ? axis.length : range.end;
    if (detail::debug) {
      detail::Require(0 <= range.beg && range.beg <= end && end <= axis.length,
                      "a view is out of range");
    }
    return axis.Part(*grid_, range.beg, end);
  }

  void Align(detail::Axis& axis, Int align, detail::Tiling tiles, bool constrain) {
    detail::Require(0 <= align && align < axis.Stride(*grid_), "an alignment is out of range");
    if (axis.dist != STAR && (align != axis.align || !(tiles == axis.tiles))) {
      detail::Require(!viewing_, "a view cannot be realigned");
      axis.align = align;
      axis.tiles = tiles;
      Resize(0, 0);
    }
    axis.constrained |= constrain;
  }

  // VC takes the alignment of MC, and VR that of MR, but the other way round only the tiling.
  void AlignWith(detail::Axis& axis, const ElementalMatrix& other) {
    for (const detail::Axis& model : {other.rows_, other.cols_}) {
      if (model.dist == axis.dist || model.dist == detail::Family(axis.dist)) {
        Align(axis, model.align, model.tiles, true);
      } else if (detail::Family(model.dist) == axis.dist) {
        Align(axis, axis.align, model.tiles, false);
      }
    }
  }

  const El::Grid* grid_;
  detail::Axis rows_, cols_;
  bool viewing_ = false, locked_ = false, trapezoidal_ = false;
  El::Matrix<T> local_;

 public:
  // The runtime's move that is filling it. It stands last, to be waited for before the entries go.
  std::unique_ptr<detail::Underway> underway;
};

template <typename T>
void Copy(const ElementalMatrix<T>& A, ElementalMatrix<T>& B);

// Rows are dealt out by U and columns by V. Assignment redistributes.
template <typename T, Dist U = MC, Dist V = MR>
class DistMatrix : public ElementalMatrix<T> {
 public:
  explicit DistMatrix(const El::Grid& grid) : ElementalMatrix<T>(grid, U, V) {}
  DistMatrix(Int height, Int width, const El::Grid& grid) : DistMatrix(grid) {
    this->Resize(height, width);
  }
  DistMatrix(const ElementalMatrix<T>& A) : DistMatrix(A.Grid()) { Copy(A, *this); }
  DistMatrix(const DistMatrix& A) : DistMatrix(A.Grid()) { Copy(A, *this); }
  DistMatrix(DistMatrix&&) = default;

  DistMatrix& operator=(const ElementalMatrix<T>& A) {
    Copy(A, *this);
    return *this;
  }
  DistMatrix& operator=(const DistMatrix& A) {
    return *this = static_cast<const ElementalMatrix<T>&>(A);
  }

  // Views, which share this matrix's entries.
  DistMatrix operator()(IR rows, IR cols) { return DistMatrix(*this, rows, cols, false); }
  const DistMatrix operator()(IR rows, IR cols) const {
    return DistMatrix(*this, rows, cols, true);
  }

 private:
  DistMatrix(const DistMatrix& parent, IR rows, IR cols, bool locked)
      : ElementalMatrix<T>(parent, rows, cols, locked) {}
};

// While this lives, errors count their positions from the corners of these operands, even if they
// are views of larger matrices.
class Origins {
 public:
  template <typename... Matrices>
  explicit Origins(const Matrices*... operands)
      : saved_{{&operands->Rows(), operands->Rows().origin}...,
               {&operands->Cols(), operands->Cols().origin}...} {
    for (const Saved& saved : saved_) saved.axis->origin = 0;
  }
  ~Origins() {
    for (const Saved& saved : saved_) saved.axis->origin = saved.origin;
  }
  Origins(const Origins&) = delete;
  Origins& operator=(const Origins&) = delete;

 private:
  struct Saved {
    const detail::Axis* axis;
    Int origin;
  };
  detail::Vector<Saved> saved_;
};

}  // namespace El

#endif
