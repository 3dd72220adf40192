use super::*;
use crate::num::{FloatKind, Signedness};

const I32: ScalarType = ScalarType::Int(32, Signedness::Signless);

fn counting(shape: &[usize]) -> Tensor {
    Tensor::new(I32, shape, (0..shape.iter().product::<usize>() as u64).collect()).unwrap()
}

fn ints(values: &[i64]) -> Tensor {
    Tensor::from_ints(I32, &[values.len()], values).unwrap()
}

#[track_caller]
fn assert_holds(tensor: Result<Tensor>, shape: &[usize], values: &[i64]) {
    assert_eq!(tensor, Tensor::from_ints(I32, shape, values));
}

#[test]
fn movements_place_each_element() {
    let grid = counting(&[2, 3]);
    let moved = |movement: Result<Movement>| Ok(grid.moved(&movement?));
    assert_holds(moved(Movement::transpose(&[2, 3], &[1, 0])), &[3, 2], &[0, 3, 1, 4, 2, 5]);
    assert_holds(moved(Movement::reverse(&[2, 3], &[1])), &[2, 3], &[2, 1, 0, 5, 4, 3]);
    assert_holds(moved(Movement::slice(&[2, 3], &[1, 0], &[2, 3], &[1, 2])), &[1, 2], &[3, 5]);
    assert_holds(moved(Movement::dynamic_slice(&[2, 3], &[1, 2], &[-4, 9])), &[1, 2], &[1, 2]);
    assert_holds(moved(Movement::take(&[2, 3], 1, 0, &[2], &[2, 0])), &[2, 2], &[2, 0, 5, 3]);
    assert_holds(moved(Movement::take(&[2, 3], 1, 1, &[2], &[2, 0])), &[2], &[2, 3]);
}

#[test]
fn movements_draw_on_several_inputs() {
    let (row, nine) = (counting(&[3]), ints(&[9]));
    let assemble = |movement: Result<Movement>| Tensor::assemble(&movement?, &[&row, &nine]);
    let padding = Padding { low: -1, high: 1, interior: 1 };
    assert_holds(assemble(Movement::pad(&[3], &[padding])), &[5], &[9, 1, 9, 2, 9]);
    assert_holds(assemble(Movement::concatenate(&[&[3], &[1]], 0)), &[4], &[0, 1, 2, 9]);
    assert_holds(assemble(Movement::dynamic_update(&[3], &[1], &[7])), &[3], &[0, 1, 9]);
}

#[test]
fn gather_clamps_where_scatter_drops() {
    let axes =
        IndexAxes { window: vec![1], start_map: vec![0], index_vector: 1, ..Default::default() };
    let gather = axes.gather(&[4], &[2], &[1, 3], &[2]).unwrap();
    assert_holds(Ok(counting(&[4]).moved(&gather)), &[2, 2], &[1, 2, 2, 3]);
    assert_eq!(axes.scatter_targets(&[4], &[2], &[1, 3], &[2, 2]), Ok(vec![1, 2, 3, PADDING]));
}

#[test]
fn reductions_and_contractions_sum_the_right_terms() {
    let grid = counting(&[2, 3]);
    let sum = |grouping: Result<Grouping>| grid.reduce(Binary::Add, &grouping?, 0);
    assert_holds(sum(Grouping::along(&[2, 3], &[0])), &[3], &[3, 5, 7]);
    let window = [WindowAxis::new(2, 1), WindowAxis::new(2, 2).padded_same(3)];
    assert_holds(sum(Grouping::windows(&[2, 3], &window)), &[1, 2], &[8, 7]);

    let dot = Contraction::dot(&[2, 3], &[2, 3], &DotAxes::single(1, 1)).unwrap();
    assert_holds(grid.contract(&grid, &dot, I32), &[2, 2], &[5, 14, 14, 50]);

    let convolution = Convolution {
        input: ConvAxes::nhwc(),
        kernel: ConvAxes::hwio(),
        output: ConvAxes::nchw(),
        window: vec![WindowAxis::new(1, 1), WindowAxis::new(2, 1).padded_same(3)],
        reversed: vec![],
        feature_groups: 1,
        batch_groups: 1,
    };
    let (image, kernel) = (counting(&[1, 1, 3, 1]), counting(&[1, 2, 1, 2]));
    let plan = Contraction::convolution(image.shape(), kernel.shape(), &convolution).unwrap();
    assert_holds(image.contract(&kernel, &plan, I32), &[1, 2, 1, 3], &[2, 4, 0, 3, 7, 2]);
}

#[test]
fn integer_division_rounds_as_named() {
    let divide = |op| ints(&[7, -7, 7, -7]).binary(op, &ints(&[2, 2, -2, -2]));
    assert_holds(divide(Binary::Divide), &[4], &[3, -3, -3, 3]);
    assert_holds(divide(Binary::Remainder), &[4], &[1, -1, 1, -1]);
    assert_holds(divide(Binary::FloorDivide), &[4], &[3, -4, -4, 3]);
    assert_holds(divide(Binary::FloorModulo), &[4], &[1, 1, -1, -1]);
}

#[test]
fn identities_change_nothing() {
    use Binary::*;
    let unsigned = ScalarType::Int(3, Signedness::Unsigned);
    let signed = ScalarType::Int(3, Signedness::Signless);
    for element in [ScalarType::BOOL, unsigned, signed, ScalarType::Float(FloatKind::F16)] {
        for op in [Add, Multiply, Maximum, Minimum, And, Or, Xor] {
            let identity = op.identity(element).unwrap();
            for bits in
                [0, 1, 1 << (element.width() - 1)].into_iter().filter(|_| op.accepts(element))
            {
                assert_eq!(op.apply(element, identity, bits), bits, "{op:?} on {element}");
            }
        }
    }
}

#[test]
fn hostile_shapes_are_errors() {
    let huge = 1 << 40;
    assert_eq!(Tensor::splat(I32, &[0, huge, huge], 0), Err(TensorError::TooLarge));
    assert!(Movement::broadcast_to(&[], &[huge]).is_err());
    let padding = Padding { low: i64::MAX, high: i64::MAX, interior: i64::MAX };
    assert!(Movement::pad(&[3], &[padding]).is_err());
    assert!(Movement::strided(&[3], &[2], &[i64::MAX], &[i64::MAX]).is_err());
    assert!(Grouping::windows(&[3], &[WindowAxis::new(i64::MAX, 1).padded_same(3)]).is_err());
}

#[test]
fn tensors_print_as_literals() {
    assert_eq!(counting(&[2, 1]).to_string(), "dense<[[0], [1]]> : tensor<2x1xi32>");
    assert_eq!(counting(&[]).to_string(), "dense<0> : tensor<i32>");
    assert_eq!(counting(&[2, 0]).to_string(), "dense<> : tensor<2x0xi32>");
}
