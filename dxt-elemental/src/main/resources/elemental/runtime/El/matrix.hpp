// Local and distributed matrices.
#ifndef DXTER_EL_MATRIX_HPP
#define DXTER_EL_MATRIX_HPP

#include <cstdlib>
#include <memory>
#include <new>

#include "core.hpp"

namespace El {
namespace detail {

// Memory that only grows, so that a loop's temporaries are allocated once.
template <typename T>
class Buffer {
 public:
  T* Reserve(std::size_t count) {
    if (count > capacity_) {
      // Panels that grow in every iteration would otherwise move in every iteration.
      const std::size_t capacity = std::max(count, 2 * capacity_);
      data_.reset(static_cast<T*>(std::malloc(capacity * sizeof(T))));
      capacity_ = data_ ? capacity : 0;
      if (!data_) throw std::bad_alloc();
    }
    return data_.get();
  }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t capacity_ = 0;
};

// The indices shift, shift + stride, and so on.
struct Progression {
  Int shift, stride;
  Int Below(Int index) const { return index <= shift ? 0 : (index - shift - 1) / stride + 1; }
};

// How one axis of a matrix is dealt out. The process of rank `align` owns index 0.
struct Axis {
  Dist dist;
  Int length = 0;
  Int align = 0;
  bool constrained = false;

  Int Stride(const Grid& g) const {
    return (UsesRow(dist) ? g.Height() : 1) * (UsesCol(dist) ? g.Width() : 1);
  }

  // What the process in a grid row and column owns.
  Progression Of(const Grid& g, int row, int col) const {
    const Int ranks[] = {row, col, row + g.Height() * col, col + g.Width() * row, 0};
    const Int stride = Stride(g);
    return {(ranks[dist] - align + stride) % stride, stride};
  }
  Progression Mine(const Grid& g) const { return Of(g, g.Row(), g.Col()); }
};

}  // namespace detail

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
    Attach(height, width, memory_.Reserve(std::size_t(std::max(height, 1)) * width),
           std::max(height, 1));
  }

  void Attach(Int height, Int width, T* data, Int ldim) {
    height_ = height;
    width_ = width;
    data_ = data;
    ldim_ = ldim;
  }

 private:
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
  Int ColShift() const { return rows_.Mine(*grid_).shift; }
  Int RowShift() const { return cols_.Mine(*grid_).shift; }
  Int ColStride() const { return rows_.Stride(*grid_); }
  Int RowStride() const { return cols_.Stride(*grid_); }
  Int LocalHeight() const { return local_.Height(); }
  Int LocalWidth() const { return local_.Width(); }
  Int GlobalRow(Int i) const { return ColShift() + i * ColStride(); }
  Int GlobalCol(Int j) const { return RowShift() + j * RowStride(); }

  T GetLocal(Int i, Int j) const { return *local_.LockedBuffer(i, j); }
  void SetLocal(Int i, Int j, T value) { *Matrix().Buffer(i, j) = value; }
  const El::Matrix<T>& LockedMatrix() const { return local_; }
  El::Matrix<T>& Matrix() {
    detail::Require(!locked_, "a view of a const matrix cannot be written");
    return local_;
  }

  void Resize(Int height, Int width) {
    detail::Require(height >= 0 && width >= 0, "a size cannot be negative");
    detail::Require(!viewing_ || (height == Height() && width == Width()),
                    "a view cannot be resized");
    rows_.length = height;
    cols_.length = width;
    local_.Resize(rows_.Mine(*grid_).Below(height), cols_.Mine(*grid_).Below(width));
  }

  // A change of alignment empties the matrix.
  void AlignCols(Int align, bool constrain = true) { Align(rows_, align, constrain); }
  void AlignRows(Int align, bool constrain = true) { Align(cols_, align, constrain); }
  void AlignColsWith(const ElementalMatrix& other) { AlignWith(rows_, other); }
  void AlignRowsWith(const ElementalMatrix& other) { AlignWith(cols_, other); }
  void AlignWith(const ElementalMatrix& other) {
    AlignColsWith(other);
    AlignRowsWith(other);
  }

  // For the runtime's own use.
  const detail::Axis& Rows() const { return rows_; }
  const detail::Axis& Cols() const { return cols_; }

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
    const Int i = parent.rows_.Mine(*grid_).Below(rows.beg),
              j = parent.cols_.Mine(*grid_).Below(cols.beg);
    const T* corner =
        height > 0 && width > 0 ? parent.local_.LockedBuffer(i, j) : parent.local_.LockedBuffer();
    local_.Attach(height, width, const_cast<T*>(corner), parent.local_.LDim());
  }

  ElementalMatrix(ElementalMatrix&&) = default;

 private:
  detail::Axis Cut(const detail::Axis& axis, IR range) const {
    const Int end = range.end == END ? axis.length : range.end;
    if (detail::debug) {
      detail::Require(0 <= range.beg && range.beg <= end && end <= axis.length,
                      "a view is out of range");
    }
    return {axis.dist, end - range.beg, (axis.align + range.beg) % axis.Stride(*grid_), true};
  }

  void Align(detail::Axis& axis, Int align, bool constrain) {
    detail::Require(0 <= align && align < axis.Stride(*grid_), "an alignment is out of range");
    if (align != axis.align) {
      detail::Require(!viewing_, "a view cannot be realigned");
      axis.align = align;
      Resize(0, 0);
    }
    axis.constrained |= constrain;
  }

  // VC takes the alignment of MC, and VR that of MR, but not the other way round.
  void AlignWith(detail::Axis& axis, const ElementalMatrix& other) {
    for (const detail::Axis& model : {other.rows_, other.cols_}) {
      if (model.dist == axis.dist || model.dist == detail::Family(axis.dist))
        Align(axis, model.align, true);
    }
  }

  const El::Grid* grid_;
  detail::Axis rows_, cols_;
  bool viewing_ = false, locked_ = false;
  El::Matrix<T> local_;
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

}  // namespace El

#endif
