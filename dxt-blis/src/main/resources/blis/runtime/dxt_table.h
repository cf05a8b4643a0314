// The end of a file of generated kernels: the table that hands them the runtime's operands.

#define NUMBER(x) (*(const DXT_ENTRY *)(x))
#define ARRAY(A) (DXT_ENTRY *)(A)->data, (A)->column_step

// A conjugate of real data is that data.
#if !DXT_COMPLEX
#define pack_rows_c_kernel pack_rows_t_kernel
#define pack_rows_r_kernel pack_rows_n_kernel
#define pack_columns_c_kernel pack_columns_t_kernel
#define pack_columns_r_kernel pack_columns_n_kernel
#define dots_r_kernel dots_n_kernel
#define multiply_c_kernel multiply_t_kernel
#define multiply_r_kernel multiply_n_kernel
#define update_hermitian_l_kernel update_symmetric_l_kernel
#define update_hermitian_u_kernel update_symmetric_u_kernel
#define solve_lc_kernel solve_lt_kernel
#define solve_uc_kernel solve_ut_kernel
#endif

DXT_TARGET static void multiply_panels(const dxt_tile *t) {
  multiply_panels_kernel(t->m, t->depth, NUMBER(t->alpha), t->a, DXT_MR, t->a_row_step, t->b,
                         NUMBER(t->beta), t->c, t->c_step);
}

DXT_TARGET static void multiply(const dxt_tile *t) {
  if (t->a_by_rows) {
    (t->conjugate_b ? dots_r_kernel : dots_n_kernel)(t->depth, t->m, t->n, NUMBER(t->alpha), t->a,
                                                     t->a_row_step, t->b, t->b_column_step,
                                                     NUMBER(t->beta), t->c, t->c_step);
    return;
  }
  const bool by_columns = t->b_row_step == 1;
  (by_columns ? (t->conjugate_b ? multiply_r_kernel : multiply_n_kernel)
              : (t->conjugate_b ? multiply_c_kernel : multiply_t_kernel))(
      t->m, t->depth, t->n, NUMBER(t->alpha), t->a, t->a_step, t->a_row_step, t->b,
      by_columns ? t->b_column_step : t->b_row_step, NUMBER(t->beta), t->c, t->c_step);
}

DXT_TARGET static void update(const dxt_tile *t, dxt_shape shape, dxt_int m, dxt_int n,
                              const void *sums, void *c) {
  if (shape == DXT_GENERAL) {
    update_general_kernel(m, n, NUMBER(t->alpha), sums, t->m, NUMBER(t->beta), c, t->c_step);
    return;
  }
  const bool lower = shape & DXT_LOWER;
  (shape & DXT_HERMITIAN ? (lower ? update_hermitian_l_kernel : update_hermitian_u_kernel)
                         : (lower ? update_symmetric_l_kernel : update_symmetric_u_kernel))(
      n, NUMBER(t->alpha), sums, t->m, NUMBER(t->beta), c, t->c_step);
}

// The corner lies by rows, so a kernel sees the other triangle.
DXT_TARGET static void solve(const dxt_tile *t, const void *corner, bool forward,
                             const dxt_matrix *X) {
  const bool by_columns = X->row_step == 1 && !dxt_is_conjugated(*X);
  (by_columns      ? (forward ? solve_ln_kernel : solve_un_kernel)
   : X->conjugated ? (forward ? solve_lc_kernel : solve_uc_kernel)
                   : (forward ? solve_lt_kernel : solve_ut_kernel))(
      t->depth, NUMBER(t->beta), t->a, t->b, corner, (DXT_ENTRY *)X->data,
      by_columns ? X->column_step : X->row_step, t->c);
}

DXT_TARGET static void pack(const dxt_matrix *A, const dxt_matrix *P) {
  DXT_ENTRY *const from = (DXT_ENTRY *)A->data, *const to = (DXT_ENTRY *)P->data;
  const dxt_int m = A->rows, n = A->columns;
  const bool plain = !A->conjugated;
  if (A->row_step == 1 && P->column_step == DXT_MR) {
    (plain ? pack_rows_n_kernel : pack_rows_r_kernel)(m, n, from, A->column_step, to, DXT_MR,
                                                      P->row_step);
  } else if (A->row_step == 1) {
    (plain ? pack_columns_n_kernel : pack_columns_r_kernel)(m, n, from, A->column_step, to, DXT_NR,
                                                            P->row_step);
  } else if (P->column_step == DXT_MR) {
    (plain ? pack_rows_t_kernel : pack_rows_c_kernel)(n, m, from, A->row_step, to, DXT_MR,
                                                      P->row_step);
  } else {
    (plain ? pack_columns_t_kernel : pack_columns_c_kernel)(n, m, from, A->row_step, to, DXT_NR,
                                                            P->row_step);
  }
}

DXT_TARGET static dxt_int diagonal(dxt_operation operation, const dxt_matrix *A,
                                   const dxt_matrix *T, bool unit) {
  if (operation == DXT_CHOL) return chol_l_kernel(A->rows, ARRAY(A));
  if (operation == DXT_CHOL_UPPER) return chol_u_kernel(A->rows, ARRAY(A));
  if (operation == DXT_TRIINV) return triinv_l_kernel(unit, A->rows, ARRAY(A));
  if (operation == DXT_TRIINV_UPPER) return triinv_u_kernel(unit, A->rows, ARRAY(A));
  if (operation == DXT_TRTRMM) return trtrmm_l_kernel(A->rows, ARRAY(A));
  _Alignas(64) DXT_ENTRY work[2][DXT_LEAF * DXT_LEAF];
  return (operation == DXT_TWO_SIDED_TRMM ? sides_product_kernel : sides_quotient_kernel)(
      unit, A->rows, ARRAY(A), ARRAY(T), work[0], DXT_LEAF, work[1], DXT_LEAF);
}

DXT_TARGET static dxt_int lu(const dxt_matrix *A, int *pivots) {
  return pivots != NULL ? lu_any_kernel(A->rows, A->columns, ARRAY(A), pivots)
                        : lu_nopiv_kernel(A->rows, ARRAY(A));
}

static const dxt_microkernels dxt_table = {
    DXT_VECTOR_BYTES, DXT_MR, DXT_NR, multiply_panels, multiply, update, solve, pack, diagonal, lu};
